// Whether a difference between two timings means anything.
#pragma once

#include <string_view>
#include <vector>

#include "experiments/json.hpp"

namespace polytrig::experiments {

/// Runs of one kernel on one GPU drift by about this much, which no single run's spread shows.
constexpr double kUsualThreshold = 0.03;

/// Whether the time has too few samples to show a spread, or an interquartile range of more than 5%
/// of the median.
bool is_noisy(const runtime::Summary& time);

enum class Verdict { faster, slower, indistinguishable };

std::string_view to_string(Verdict verdict);

/// Whether B is faster or slower than A. They differ only if their interquartile ranges do not
/// overlap and one median exceeds the other by more than the fraction `threshold`. If either has
/// too few samples to show a spread, the threshold is at least 0.5.
Verdict judge(const runtime::Summary& a, const runtime::Summary& b,
              double threshold = kUsualThreshold);

/// The same for two records' "time_ms". A simulated time is exact, so its one sample is enough.
Verdict compare_times(const Json& a, const Json& b, double threshold);

/// A point, and its record in each of two runs; null where a run lacks it.
struct Match {
  const Json* a = nullptr;
  const Json* b = nullptr;
};

/// Pairs the records by workload and parameters alone, so the two runs may come from different
/// devices. A's points come first.
std::vector<Match> match_points(const std::vector<Json>& a, const std::vector<Json>& b);

}  // namespace polytrig::experiments
