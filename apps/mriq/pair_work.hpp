#pragma once

#include "apps/mriq/problem.hpp"
#include "kernels/model/work.hpp"

namespace polytrig::apps::mriq {

/// The instructions that a completed method spends on one pair in each lane, for the machine model.
/// They are read from each role's inner loop, compiled alone, and weighted by the roles' shares.
kernels::Work pair_work(const Method& method, const DeviceLimits& limits);

}  // namespace polytrig::apps::mriq
