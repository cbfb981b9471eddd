#include "kernels/verify/exact_check.hpp"

#include <bit>

namespace polytrig::kernels {
namespace {

unsigned folded_bits(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return sweep::fingerprint(bits >> 32, static_cast<unsigned>(bits));
}

}  // namespace

std::vector<CheckedInput> exact_check(const CompiledFunction& function,
                                      std::span<const double> inputs, CheckResult& findings) {
  const Results results = function.evaluate(inputs);
  const auto exact = ExactFunction(function.subject()).at_each(inputs);
  std::vector<CheckedInput> verdicts;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    CheckedInput& verdict = verdicts.emplace_back(CheckedInput{.input = inputs[i]});
    for (std::size_t r = 0; r < results.size(); ++r) {
      const double result = results[r][i];
      verdict.errors = {
          std::max(verdict.errors[0], error_of(result, exact[i][r], ErrorMetric::absolute)),
          std::max(verdict.errors[1], error_of(result, exact[i][r], ErrorMetric::ulp))};
      verdict.magnitude = std::max(verdict.magnitude, std::abs(result));
      verdict.fingerprint += sweep::fingerprint(folded_bits(inputs[i]) + r, folded_bits(result));
    }
    if (verdict.errors[0] > findings.absolute.error)
      findings.absolute = {verdict.errors[0], inputs[i]};
    if (verdict.errors[1] > findings.ulp.error) findings.ulp = {verdict.errors[1], inputs[i]};
    if (findings.properties.bounded && verdict.magnitude > 1) findings.properties.bounded = false;
  }
  return verdicts;
}

CheckResult check_special_inputs(const CompiledFunction& function) {
  const FunctionSpec& spec = function.subject();
  const double some_input = contains_zero(spec) ? 0 : spec.lo;
  CheckResult findings{.absolute = {0, some_input}, .ulp = {0, some_input}};
  if (!is_trigonometric(spec)) return findings;

  findings.properties.bounded = true;
  if (contains_zero(spec)) {
    const Results at_zero = function.evaluate(std::array{0.0, -0.0});
    const std::vector<double>& sine = at_zero.front();
    if (has_sine(spec)) {
      findings.properties.keeps_zero =
          sine == std::vector{0.0, 0.0} && !std::signbit(sine[0]) && std::signbit(sine[1]);
    }
    if (has_cosine(spec)) {
      findings.properties.cosine_of_zero_is_one = at_zero.back() == std::vector{1.0, 1.0};
    }
  }
  if (takes_every_input(spec)) {
    const std::array<double, 4> not_finite = {INFINITY, -INFINITY, NAN, -NAN};
    findings.nan_if_not_finite =
        std::ranges::all_of(function.evaluate(not_finite), [](auto& values) {
          return std::ranges::all_of(values, [](double value) { return std::isnan(value); });
        });
  }
  return findings;
}

}  // namespace polytrig::kernels
