// What a check of a function found, and what was asked of it.
#pragma once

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

inline const WorstCase& worst_by(ErrorMetric metric, const CheckResult& findings) {
  return metric == ErrorMetric::absolute ? findings.absolute : findings.ulp;
}

/// What makes a function acceptable.
struct Demands {
  ErrorBudget budget;
  bool properties = false;
};

inline bool satisfies(const CheckResult& findings, const Demands& demands) {
  const double error = worst_by(demands.budget.metric, findings).error;
  return std::isfinite(error) && error <= demands.budget.limit &&
         findings.nan_if_not_finite != false &&
         (!demands.properties || all_hold(findings.properties));
}

}  // namespace polytrig::kernels
