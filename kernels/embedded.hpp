#pragma once

#include "support/embedded.hpp"

namespace polytrig::kernels {

/// The skeletons below kernels/. Each library that has skeletons declares its own such function.
const SourceFiles& embedded_files();

}  // namespace polytrig::kernels
