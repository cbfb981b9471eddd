// What tuning may add to a method that a user names: how it is launched, never what it computes.
#pragma once

#include <vector>

#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

/// Whether `other` may run when the user named `asked`. It must have the same paths, reduction and
/// rounding. Its phases must be those asked for or, where none were, at least as accurate as the
/// default. Both must be able to run.
bool may_stand_for(const Method& other, const Method& asked, const Extent& extent,
                   const DeviceLimits& limits);

/// `asked`, with its open settings from the first of `tuned` that may stand for it and whose
/// settings go with those that were given.
Method with_tuned_launch(const Method& asked, const std::vector<Method>& tuned,
                         const Extent& extent, const DeviceLimits& limits);

}  // namespace polytrig::fourier_sum
