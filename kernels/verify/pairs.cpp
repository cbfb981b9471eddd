#include "kernels/verify/pairs.hpp"

#include <fmt/format.h>

#include "kernels/families/ratio.hpp"
#include "kernels/verify/samples.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

constexpr std::size_t kRandomPairs = 1 << 16;

/// Half of the pairs are unrelated numbers. The others have a moderate ratio, at every size.
std::vector<double> random_pairs(const FunctionSpec& spec) {
  std::vector<double> arguments = random_inputs(spec, 2 * kRandomPairs, 0);
  const std::vector<double> factors =
      random_inputs({"atan", Unit::radians, spec.type, -4, 4}, kRandomPairs, 1);
  const FunctionSpec finite = finite_part(spec);
  for (std::size_t i = 0; i < kRandomPairs; i += 2) {
    arguments[2 * i + 1] =
        std::clamp(round_to(arguments[2 * i] * factors[i / 2], spec.type), finite.lo, finite.hi);
  }
  return arguments;
}

void check_table(const CompiledFunction& function, const std::vector<SpecialValue>& table,
                 CheckResult& findings) {
  const FunctionSpec& spec = function.text().subject;
  std::vector<double> arguments;
  for (const SpecialValue& row : table) arguments.insert(arguments.end(), {row.x, row.second});
  const std::vector<double> results = function.evaluate_pairs(arguments);
  const auto text = [&](double value) { return decimal_text(value, spec.type); };
  for (std::size_t i = 0; i < table.size() && findings.wrong_value.empty(); ++i) {
    if (is_same_number(results[i], table[i].value)) continue;
    findings.wrong_value =
        fmt::format("the result at y = {}, x = {} is {}, not {}", text(table[i].x),
                    text(table[i].second), text(results[i]), text(table[i].value));
  }
}

}  // namespace

void check_special_pairs(const CompiledFunction& function, CheckResult& findings) {
  std::vector<SpecialValue> table = special_values_of(function.text().subject);
  for (SpecialValue& row : table) row.value = held_by(function.text().bound, row.value);
  check_table(function, table, findings);
}

void check_exact_pairs(const CompiledFunction& function, const std::vector<double>& arguments,
                       CheckResult& findings) {
  const FunctionSpec& spec = function.text().subject;
  std::vector<SpecialValue> table;
  for (std::size_t i = 0; i + 1 < arguments.size(); i += 2) {
    const double y = arguments[i], x = arguments[i + 1];
    const double angle = correctly_rounded(exact_angle(spec, std::abs(y), x), spec.type);
    table.push_back({.x = y, .value = std::copysign(angle, y), .second = x});
  }
  check_table(function, table, findings);
}

void check_random_pairs(const CompiledFunction& function, CheckResult& findings) {
  const FunctionSpec& spec = function.text().subject;
  const std::vector<double> arguments = random_pairs(spec);
  const std::vector<double> results = function.evaluate_pairs(arguments);
  std::vector<ExactValue> exact(results.size());
  parallel_for(exact.size(), [&](std::size_t i) {
    exact[i] = exact_angle(spec, arguments[2 * i], arguments[2 * i + 1]);
  });
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double t = rounded_ratio(arguments[2 * i], arguments[2 * i + 1], spec.type);
    for (const ErrorMetric metric : function.metrics()) {
      const double error = error_of(results[i], exact[i], metric);
      WorstCase& worst = worst_by(metric, findings);
      if (error > worst.error) worst = {error, t};
    }
  }
  findings.inputs += results.size();
}

}  // namespace polytrig::kernels
