// What a check of a function found, and what was asked of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/verify/exact.hpp"

namespace polytrig::kernels {

struct Budget {
  Metric metric = Metric::absolute;
  double limit = INFINITY;
};

/// Each is empty where it does not apply to the function or its domain.
struct Properties {
  std::optional<bool> keeps_zero;  ///< sin(+-0) = +-0
  std::optional<bool> cosine_of_zero_is_one;
  std::optional<bool> bounded;  ///< |result| <= 1

  bool operator==(const Properties&) const = default;
};

constexpr std::array<std::pair<std::string_view, std::optional<bool> Properties::*>, 3>
    kProperties = {{{"sin(+-0) = +-0", &Properties::keeps_zero},
                    {"cos(0) = 1", &Properties::cosine_of_zero_is_one},
                    {"|result| <= 1", &Properties::bounded}}};

inline bool all_hold(const Properties& properties) {
  return properties.keeps_zero != false && properties.cosine_of_zero_is_one != false &&
         properties.bounded != false;
}

struct Worst {
  double error = 0;
  double input = 0;
};

struct WorstErrors {
  Worst absolute, ulp;
};

struct Findings {
  Worst absolute, ulp;
  Properties properties;
  std::optional<bool> nan_if_not_finite;  ///< Empty unless the domain is every input.
  bool exhaustive = false;
  std::uint64_t inputs = 0;
  std::uint32_t checksum = 0;  ///< Of all results at finite inputs.
  /// Inputs where the error or the result is largest, for a search to learn from.
  std::vector<double> offenders;
  /// Set where `absolute` and `ulp` are bounds on all roundings, and not errors that were seen.
  /// It then holds those of the sample.
  std::optional<WorstErrors> sampled;
};

inline const Worst& worst_by(Metric metric, const Findings& findings) {
  return metric == Metric::absolute ? findings.absolute : findings.ulp;
}

/// What makes a function acceptable.
struct Demands {
  Budget budget;
  bool properties = false;
};

inline bool satisfies(const Findings& findings, const Demands& demands) {
  const double error = worst_by(demands.budget.metric, findings).error;
  return std::isfinite(error) && error <= demands.budget.limit &&
         findings.nan_if_not_finite != false &&
         (!demands.properties || all_hold(findings.properties));
}

}  // namespace polytrig::kernels
