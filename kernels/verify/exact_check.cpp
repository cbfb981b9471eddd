#include "kernels/verify/exact_check.hpp"

#include <bit>

#include "kernels/families/family.hpp"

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
  std::vector<CheckedInput> checked;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    CheckedInput& one = checked.emplace_back(CheckedInput{.input = inputs[i]});
    for (std::size_t r = 0; r < results.size(); ++r) {
      const double result = results[r][i];
      for (const ErrorMetric metric : function.metrics()) {
        double& error = one.errors.at(static_cast<int>(metric));
        error = std::max(error, error_of(result, exact[i][r], metric));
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

CheckResult check_special_inputs(const CompiledFunction& function) {
  const FunctionSpec& spec = function.subject();
  const double some_input = contains_zero(spec) ? 0 : spec.lo;
  CheckResult findings{
      .absolute = {0, some_input}, .ulp = {0, some_input}, .relative = {0, some_input}};
  if (is_sinusoid(spec)) findings.properties.bounded = true;

  std::vector<SpecialValue> specials = family_of(spec).special_values;
  std::erase_if(specials, [&](const SpecialValue& s) { return s.x < spec.lo || s.x > spec.hi; });
  for (int r = 0; r < result_count(spec) && takes_every_input(spec); ++r) {
    specials.insert(specials.end(), {{NAN, NAN, r}, {-NAN, NAN, r}});
  }
  for (const auto& [x, value, result, property] : specials) {
    std::optional<bool>& holds =
        property != nullptr ? findings.properties.*property : findings.nan_if_not_finite;
    holds = holds != false && is_same_number(function.evaluate(std::array{x})[result][0], value);
  }
  return findings;
}

}  // namespace polytrig::kernels
