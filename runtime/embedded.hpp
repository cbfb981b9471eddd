#pragma once

#include "support/embedded.hpp"

namespace polytrig::runtime {

/// The skeletons below runtime/.
const SourceFiles& embedded_files();

}  // namespace polytrig::runtime
