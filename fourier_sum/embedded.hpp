#pragma once

#include "support/embedded.hpp"

namespace polytrig::fourier_sum {

/// The skeletons below fourier_sum/.
const SourceFiles& embedded_files();

}  // namespace polytrig::fourier_sum
