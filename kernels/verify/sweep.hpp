// Every float of a domain, against a fast reference; MPFR then judges the worst of them.
#pragma once

#include "kernels/verify/check.hpp"

namespace polytrig::kernels {

/// The f32 part of check(). It adds to `findings`.
void sweep_floats(const CompiledFunction& function, const Progress& progress,
                  const std::optional<Demands>& demands, CheckResult& findings);

}  // namespace polytrig::kernels
