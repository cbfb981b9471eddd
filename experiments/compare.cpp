#include "experiments/compare.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace polytrig::experiments {
namespace {

constexpr int kMinSamplesForSpread = 3;
constexpr double kThresholdWithoutSpread = 0.5;
constexpr double kNoisySpread = 0.05;

/// The same whatever the order of the parameters.
std::set<std::string> point_identity(const Json& record) {
  std::set<std::string> identity = {plain_text(record["workload"])};
  for (const auto& item : record["parameters"].items()) {
    identity.insert(item.key() + '=' + json_line(item.value()));
  }
  return identity;
}

}  // namespace

bool is_noisy(const runtime::Summary& time) {
  return time.samples < kMinSamplesForSpread || time.spread() > kNoisySpread * time.median;
}

std::string_view to_string(Verdict verdict) {
  return std::array{"faster", "slower", "indistinguishable"}.at(static_cast<std::size_t>(verdict));
}

Verdict judge(const runtime::Summary& a, const runtime::Summary& b, double threshold) {
  if (std::min(a.samples, b.samples) < kMinSamplesForSpread) {
    threshold = std::max(threshold, kThresholdWithoutSpread);
  }
  const auto beats = [&](const runtime::Summary& one, const runtime::Summary& other) {
    return one.upper_quartile < other.lower_quartile && one.median * (1 + threshold) < other.median;
  };
  if (beats(b, a)) return Verdict::faster;
  return beats(a, b) ? Verdict::slower : Verdict::indistinguishable;
}

Verdict compare_times(const Json& a, const Json& b, double threshold) {
  const auto summary = [](const Json& time) {
    runtime::Summary result = summary_from(time);
    if (came_from_simulator(time)) result.samples = kMinSamplesForSpread;
    return result;
  };
  return judge(summary(a), summary(b), threshold);
}

std::vector<Match> match_points(const std::vector<Json>& a, const std::vector<Json>& b) {
  std::vector<Match> matches;
  std::map<std::set<std::string>, std::size_t> positions;
  const auto match_of = [&](const Json& record) -> Match& {
    const auto [found, is_new] = positions.emplace(point_identity(record), matches.size());
    return is_new ? matches.emplace_back() : matches[found->second];
  };
  for (const Json& record : a) match_of(record).a = &record;
  for (const Json& record : b) match_of(record).b = &record;
  return matches;
}

}  // namespace polytrig::experiments
