// Measuring a compiled function's error over its domain.
#pragma once

#include <optional>

#include "kernels/verify/compiled.hpp"
#include "kernels/verify/findings.hpp"
#include "polytrig/progress.hpp"

namespace polytrig::kernels {

/// Checks every f32 or f16 input of the domain, or a sample of the f64 ones. The worst errors are
/// MPFR's figures, and the findings are the same on any device and with any number of threads.
/// With `demands`, it may stop as soon as they are violated.
CheckResult check(const CompiledFunction& function, const Progress& progress = ignore_progress,
                  const std::optional<Demands>& demands = {});

}  // namespace polytrig::kernels
