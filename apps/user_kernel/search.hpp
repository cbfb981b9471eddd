// Chooses a candidate for each group of calls, by the speed and the error of the whole kernel.
#pragma once

#include "apps/user_kernel/candidates.hpp"

namespace polytrig::apps::user_kernel {

/// Speeds that differ by less than this fraction count as equal.
constexpr double kEqualSpeed = 0.03;

/// Among equals, an error this many times smaller outweighs simplicity.
constexpr double kDecisiveErrorRatio = 1000;

struct Standing {
  double speed = 0;  ///< Over a common baseline; 0 if it does not run.
  double error = INFINITY;
  int complexity = 0;
};

/// The index of the simplest of the fastest within `budget`, or nothing if none is within it.
std::optional<std::size_t> preferred(const std::vector<Standing>& standings, double budget);

/// For each group, one of its candidates. Null leaves its calls as they are.
using Assignment = std::vector<const Candidate*>;

/// Gives the speed and the error of each.
using Measure = std::function<std::vector<Standing>(const std::vector<Assignment>&)>;

struct SearchOutcome {
  Assignment assignment;
  std::size_t tried = 0;
  bool ran_out_of_time = false;
};

/// Tries each recipe on all groups at once, and from the best of those each candidate of one group
/// after another, twice over. No group is begun after `seconds`. If nothing keeps the
/// budget, it gives the most accurate.
SearchOutcome search_assignment(const std::vector<CallGroup>& groups, double budget, double seconds,
                                const Measure& measure, const Progress& progress);

}  // namespace polytrig::apps::user_kernel
