// A bound on the error of a function of doubles, which has too many inputs to try.
//
// A sample of its errors misses the rare inputs at which all roundings go the same way. So at each
// input, every rounding is taken at its worst. That gives a curve which is smooth but for a few
// steps, and whose peak a sample can find. The peak is searched for, not proved.
#pragma once

#include <span>

#include "kernels/families/function.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

/// The curve's peak in each metric, with a margin. `suspects` are inputs that it must cover.
WorstErrors bound_errors(const Function& function, std::span<const double> suspects = {});

/// The same on a small sample, at a small part of the cost. It is at most bound_errors().
WorstErrors estimate_bound(const Function& function);

}  // namespace polytrig::kernels
