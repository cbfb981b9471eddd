// Searching methods, shares and launch shapes for the GPU at hand.
#pragma once

#include <vector>

#include "apps/mriq/quality.hpp"
#include "polytrig/progress.hpp"
#include "runtime/measure/statistics.hpp"

namespace polytrig::apps::mriq {

struct TuneRequest {
  /// Where to start. If empty: the candidates of `best`, and the baselines `__sinf` and `sinf`.
  std::vector<Method> methods;
  Budget budget;
  double seconds = 60;  ///< The search stops after this; the starting points are always measured.
};

struct Trial {
  Method method;
  runtime::Summary kernel_ms;
  Quality quality;
  bool meets_budget = false;  ///< Holds for every voxel, even if `quality` comes from a sample.
};

struct TuneResult {
  /// The best trial of each method, timed once more in one run, fastest first.
  std::vector<Trial> winners;
  int trials = 0;
  bool out_of_time = false;
  std::string shortfall{};  ///< What to tell the user if no winner meets the budget.
};

/// Climbs from each method to its best neighbour until none is better. Meeting the budget comes
/// before speed. Throws InputError without a GPU.
TuneResult tune(const Problem& problem, const TuneRequest& request,
                const Progress& progress = ignore_progress);

}  // namespace polytrig::apps::mriq
