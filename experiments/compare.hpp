// Whether a difference between two timings means anything.
#pragma once

#include <string_view>
#include <vector>

#include "experiments/json.hpp"

namespace polytrig::experiments {

/// Runs of one kernel on one GPU drift by about this much, which no single run's spread shows.
constexpr double kUsualThreshold = 0.03;

/// With too few samples for a spread, or an interquartile range past 5% of the median.
bool is_noisy(const runtime::Summary& time);

enum class Verdict { faster, slower, indistinguishable };

std::string_view to_string(Verdict verdict);

/// What B is. It differs from A if their interquartile ranges are apart and one median exceeds the
/// other by more than `threshold`: by more than half, if either has too few samples for a spread.
Verdict judge(const runtime::Summary& a, const runtime::Summary& b,
              double threshold = kUsualThreshold);

/// A point, and its record in each of two runs; null where a run lacks it.
struct Match {
  const Json* a = nullptr;
  const Json* b = nullptr;
};

/// By workload and parameters, so the runs may come from different devices. A's points come first.
std::vector<Match> match_points(const std::vector<Json>& a, const std::vector<Json>& b);

}  // namespace polytrig::experiments
