// What a check of a function found, and what was asked of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/verify/exact.hpp"

namespace polytrig::kernels {

constexpr std::array<std::pair<std::string_view, std::optional<bool> Properties::*>, 3>
    kProperties = {{{"sin(+-0) = +-0", &Properties::keeps_zero},
                    {"cos(0) = 1", &Properties::cosine_of_zero_is_one},
                    {"|result| <= 1", &Properties::bounded}}};

inline bool all_hold(const Properties& properties) {
  return properties.keeps_zero != false && properties.cosine_of_zero_is_one != false &&
         properties.bounded != false;
}

/// `findings` is a CheckResult or WorstErrors.
auto& worst_by(ErrorMetric metric, auto&& findings) {
  if (metric == ErrorMetric::relative) return findings.relative;
  return metric == ErrorMetric::absolute ? findings.absolute : findings.ulp;
}

/// How a contract and the options name a metric.
struct MetricNames {
  std::string_view unit, option, worst_key, seen_key;
};
constexpr MetricNames names_of(ErrorMetric metric) {
  constexpr std::array<MetricNames, 3> kNames = {
      {{"absolute", "--max-error", "Worst error", "Seen error"},
       {"ULP", "--max-ulp", "Worst ULP", "Seen ULP"},
       {"relative", "--max-rel-error", "Worst relative", "Seen relative"}}};
  return kNames.at(static_cast<std::size_t>(metric));
}

/// The metrics that are measured and stated under a budget in `metric`.
inline std::vector<ErrorMetric> metrics_under(ErrorMetric metric) {
  if (metric == ErrorMetric::relative) return {ErrorMetric::absolute, ErrorMetric::ulp, metric};
  return {ErrorMetric::absolute, ErrorMetric::ulp};
}

/// "exhaustive", "proved" or "sampled".
inline std::string_view kind_of_check(const CheckResult& findings) {
  return findings.exhaustive ? "exhaustive" : findings.proved ? "proved" : "sampled";
}

/// What makes a function acceptable.
struct Demands {
  ErrorBudget budget;
  bool properties = false;
  std::vector<double> exact;  ///< Inputs at which the result must be correctly rounded.
  std::optional<ResultBound> bound;
};

inline bool is_within(const ResultBound& results, const std::optional<ResultBound>& bound) {
  return !bound || (results.lo >= bound->lo && results.hi <= bound->hi);
}

/// A bound overrides a special value. NaN stays NaN.
inline double held_by(const std::optional<ResultBound>& bound, double value) {
  return bound ? std::clamp(value, bound->lo, bound->hi) : value;
}

/// Whether all that is demanded beside the budget holds.
inline bool keeps_properties(const CheckResult& findings, const Demands& demands) {
  return findings.wrong_value.empty() && is_within(findings.results, demands.bound) &&
         (!demands.properties || all_hold(findings.properties));
}

inline bool satisfies(const CheckResult& findings, const Demands& demands) {
  const double error = worst_by(demands.budget.metric, findings).error;
  return std::isfinite(error) && error <= demands.budget.limit &&
         findings.nan_if_not_finite != false && keeps_properties(findings, demands);
}

}  // namespace polytrig::kernels
