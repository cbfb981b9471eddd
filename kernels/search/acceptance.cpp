#include "kernels/search/acceptance.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "kernels/verify/bound.hpp"

namespace polytrig::kernels {

CheckResult check_function(const Function& function, const std::string& name, Device device,
                           const Progress& progress, const std::optional<Demands>& demands) {
  const bool doubles = function.subject.type == Type::f64;
  if (doubles && demands) {
    const auto [absolute, ulp] = estimate_bound(function);
    CheckResult estimate{absolute, ulp};
    if (!satisfies(estimate, *demands)) return estimate;
  }
  const FunctionText text{definition_source(function, name), name, function.subject,
                          needs_cuda(function), function.fast_limit};
  CheckResult findings = check(CompiledFunction(text, device), progress, demands);
  if (!doubles) return findings;

  progress("bounding the rounding errors", 0);
  const WorstErrors seen = findings.sampled.emplace(WorstErrors{findings.absolute, findings.ulp});
  const WorstErrors bound = bound_errors(function, std::array{seen.absolute.input, seen.ulp.input});
  progress("bounding the rounding errors", 1);
  findings.absolute = std::ranges::max(bound.absolute, seen.absolute, {}, &WorstCase::error);
  findings.ulp = std::ranges::max(bound.ulp, seen.ulp, {}, &WorstCase::error);
  return findings;
}

bool meets(const CheckResult& findings, const Goal& goal) {
  return satisfies(findings, goal.demands);
}

double rounded_up(double value, int digits) {
  const auto nearest_to = [&](double number) {
    return std::strtod(fmt::format("{:.{}e}", number, digits - 1).c_str(), nullptr);
  };
  const double nearest = nearest_to(value);
  if (!(nearest < value)) return std::isinf(nearest) ? value : nearest;
  const double last_digit = std::pow(10.0, std::floor(std::log10(value)) + 1 - digits);
  const double above = nearest_to(nearest + last_digit);
  return std::isinf(above) ? value : above;
}

}  // namespace polytrig::kernels
