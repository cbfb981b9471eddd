#include "kernels/verify/exact_check.hpp"

#include <fmt/format.h>

#include <bit>

#include "kernels/families/ratio.hpp"
#include "kernels/verify/pairs.hpp"
#include "kernels/verify/samples.hpp"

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
  const bool of_ratio = is_of_ratio(function.subject());
  std::vector<CheckedInput> checked;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    CheckedInput& one = checked.emplace_back(CheckedInput{.input = inputs[i]});
    for (std::size_t r = 0; r < results.size(); ++r) {
      const double result = results[r][i];
      const ExactValue truth = of_ratio ? for_every_pair(exact[i][r], function.subject(), inputs[i],
                                                         function.text().ratio_error)
                                        : exact[i][r];
      findings.results = {std::min(findings.results.lo, result),
                          std::max(findings.results.hi, result)};
      for (const ErrorMetric metric : function.metrics()) {
        double& error = one.errors.at(static_cast<int>(metric));
        error = std::max(error, error_of(result, truth, metric));
        if (error > worst_by(metric, findings).error)
          worst_by(metric, findings) = {error, inputs[i]};
      }
      one.magnitude = std::max(one.magnitude, std::abs(result));
      one.fingerprint += sweep::fingerprint(folded_bits(inputs[i]) + r, folded_bits(result));
    }
    if (findings.properties.bounded && one.magnitude > 1) findings.properties.bounded = false;
  }
  return checked;
}

void check_values(const CompiledFunction& function, const std::vector<SpecialValue>& values,
                  CheckResult& findings) {
  const Type type = function.subject().type;
  std::vector<double> inputs(values.size());
  std::ranges::transform(values, inputs.begin(), &SpecialValue::x);
  const Results results = function.evaluate(inputs);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const SpecialValue& special = values[i];
    const double result = results[special.result][i];
    const bool is_right = is_same_number(result, special.value);
    if (special.property != nullptr) {
      findings.properties.*special.property =
          findings.properties.*special.property != false && is_right;
      continue;
    }
    if (!std::isfinite(special.x) && std::isnan(special.value)) {
      findings.nan_if_not_finite = findings.nan_if_not_finite != false && is_right;
    }
    if (is_right || !findings.wrong_value.empty()) continue;
    findings.wrong_value =
        fmt::format("the result at x = {} is {}, not {}", decimal_text(special.x, type),
                    decimal_text(result, type), decimal_text(special.value, type));
  }
}

void check_exact_results(const CompiledFunction& function, const std::vector<double>& inputs,
                         CheckResult& findings) {
  if (takes_pair(function.text().subject) && !inputs.empty()) {
    check_exact_pairs(function, inputs, findings);
    return;
  }
  std::vector<SpecialValue> values = exact_values(function.subject(), inputs);
  const Results results = function.evaluate(inputs);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // Either zero will do.
    const double result = results[values[i].result][i / results.size()];
    if (result == values[i].value) values[i].value = result;
  }
  check_values(function, values, findings);
}

CheckResult check_special_inputs(const CompiledFunction& function) {
  constexpr int kInputsOnSide = 1 << 15;  // Enough for every half.
  const FunctionSpec spec = finite_part(function.subject());
  const double some_input = contains_zero(spec) ? 0 : spec.lo;
  CheckResult findings{
      .absolute = {0, some_input}, .ulp = {0, some_input}, .relative = {0, some_input}};
  if (is_sinusoid(spec)) findings.properties.bounded = true;
  std::vector<SpecialValue> values = fixed_values(function.subject(), kInputsOnSide);
  for (SpecialValue& special : values) {
    if (special.property == nullptr) special.value = held_by(function.text().bound, special.value);
  }
  check_values(function, values, findings);
  return findings;
}

}  // namespace polytrig::kernels
