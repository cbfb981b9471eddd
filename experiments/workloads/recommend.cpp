#include "experiments/workloads/recommend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "experiments/axis.hpp"
#include "experiments/compare.hpp"
#include "experiments/results.hpp"

namespace polytrig::experiments {
namespace {

struct FasterPoint {
  const Json* record;
  double speedup;
  double error;
};

/// The points that beat the original in their own batch, the fastest first.
std::vector<FasterPoint> faster_points(const std::vector<Json>& records) {
  std::vector<FasterPoint> options;
  for (const Json& record : records) {
    if (!succeeded(record)) continue;
    const Json& original = record.at("baselines").at("original");
    const Json& error = record.at("errors").at("rel_l2");
    const bool is_a_change =
        record.contains("header") || !compiler_options(record["parameters"]).empty();
    if (is_a_change && judge(summary_from(original["time_ms"]), summary_from(record["time_ms"])) ==
                           Verdict::faster) {
      options.push_back(
          {&record, original["speedup"], error.is_number() ? error.get<double>() : INFINITY});
    }
  }
  std::ranges::stable_sort(options, std::greater(), &FasterPoint::speedup);
  return options;
}

std::string option_text(const FasterPoint& option) {
  return fmt::format(
      "{} is {:.2f} times as fast as the original, with a relative L2 error of {:.1e}",
      plain_text(option.record->at("details").at("name")), option.speedup, option.error);
}

std::string usage_text(const Json& record, const std::filesystem::path& header) {
  std::vector<std::string> options = compiler_options(record["parameters"]);
  if (!record.contains("header")) return fmt::format("Compile with {}.", fmt::join(options, " "));
  options.push_back("-include " + header.filename().string());
  std::string text =
      fmt::format("The header is {}: compile with {}.", header.string(), fmt::join(options, " "));
  if (const auto limit = field_of<double>(record["details"], "valid_to")) {
    text += fmt::format("\nIt holds for angles within +-{} only.", *limit);
  }
  return text;
}

}  // namespace

Recommendation recommend(const std::vector<Json>& records, double budget,
                         const std::filesystem::path& header) {
  const auto measured = std::ranges::find_if(records, succeeded);
  if (measured == records.end()) return {.text = "No recommendation: nothing was measured."};
  const Json& details = measured->at("details");
  const std::string angles =
      fmt::format("The kernel's angles run from {:.6g} to {:.6g}.\n",
                  details.value("angle_lo", 0.0), details.value("angle_hi", 0.0));

  const std::vector<FasterPoint> faster = faster_points(records);
  if (faster.empty()) {
    return {.text = angles +
                    "Recommendation: keep the file as it is. Approximation buys nothing here: no "
                    "method is measurably faster."};
  }
  std::vector<FasterPoint> fitting = faster;
  std::erase_if(fitting, [&](const FasterPoint& option) { return !(option.error <= budget); });
  if (fitting.empty()) {
    const FasterPoint nearest = std::ranges::min(faster, {}, &FasterPoint::error);
    return {.text = fmt::format(
                "{}Recommendation: keep the file as it is. No faster method stays within "
                "max_rel_l2 = {:g}.\nThe nearest: {}.",
                angles, budget, option_text(nearest))};
  }
  const double top_speed = fitting.front().speedup;
  std::erase_if(fitting, [&](const FasterPoint& option) {
    return option.speedup * (1 + kUsualThreshold) < top_speed;
  });
  const FasterPoint best = std::ranges::min(fitting, {}, &FasterPoint::error);
  return {best.record, fmt::format("{}Recommendation, for max_rel_l2 = {:g}: {}.\n{}", angles,
                                   budget, option_text(best), usage_text(*best.record, header))};
}

}  // namespace polytrig::experiments
