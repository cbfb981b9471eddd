#include "kernels/program/rounding_error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace polytrig::kernels {
namespace {

using Operands = std::array<double, 3>;

/// One step at one input.
struct Linearised {
  std::array<double, 3> slopes{};  ///< Of its value, by operand.
  long double error = 0;           ///< Its value less the exact one.
  /// At inputs nearby, the error is `bias`, give or take `reach`.
  long double bias = 0, reach = 0;
};

/// rounded - (a * b + c), by an exact product and Knuth's exact sum. It is 0 only if that is so.
long double error_of_fma(double a, double b, double c, double rounded) {
  // Tiny numbers are scaled, as their errors would underflow.
  const double scale = std::max(std::abs(rounded), std::abs(c)) < 0x1p-800 ? 0x1p300 : 1;
  (std::abs(a) < std::abs(b) ? a : b) *= scale;
  c *= scale;
  const double product = a * b;
  const double sum = product + c;
  const double taken = sum - product;
  const double sum_rest = (product - (sum - taken)) + (c - taken);
  return static_cast<long double>((rounded * scale - sum) - sum_rest - std::fma(a, b, -product)) /
         scale;
}

/// The step that took a * b + c to `value`.
Linearised rounded_fma(const Operands& slopes, const Operands& operands, double value,
                       Rounding rounding) {
  const auto [a, b, c] = operands;
  Linearised step{.slopes = slopes, .error = error_of_fma(a, b, c, value)};
  if (step.error == 0) return step;
  // A power of two is nearly always reached from below, where the spacing is the smaller one.
  const long double half_ulp = 0.5L * spacing(value * (1 - 0x1p-53), Type::f64);
  if (rounding == Rounding::rn) {
    // The addend is a double too, so the nearest one is no farther off than the product.
    const long double product = std::abs(static_cast<long double>(a) * b);
    step.reach = std::max(std::min(half_ulp, product), std::abs(step.error));
  } else {
    step.reach = std::max(half_ulp, std::abs(step.error) / 2);
    step.bias = std::copysign(step.reach, step.error);
  }
  return step;
}

Linearised linearise(const Step& step, Rounding rounding, const Operands& operands, double value) {
  // Rounding to whole periods is a choice, and no error: the reduction is right for any count.
  if (step.name == kCountName) return {};
  const auto [a, b, c] = operands;
  switch (step.operation) {
    case Operation::add:
      return rounded_fma({1, 1}, std::abs(a) < std::abs(b) ? Operands{a, 1, b} : Operands{b, 1, a},
                         value, Rounding::rn);
    case Operation::mul:
      return rounded_fma({b, a}, {a, b, 0}, value, Rounding::rn);
    case Operation::fma:
      return rounded_fma({b, a, 1}, operands, value, Rounding::rn);
    case Operation::directed_fma:
      return rounded_fma({b, a, 1}, operands, value, rounding);
    case Operation::clamp:
      return {.slopes = {a == value ? 1.0 : 0.0}};
    case Operation::negate_if_bit0:
    case Operation::negate_if_bit1:
      return {.slopes = {std::signbit(a) == std::signbit(value) ? 1.0 : -1.0}};
    case Operation::select_by_bit0:
      return {.slopes = std::bit_cast<std::uint64_t>(c) % 2 == 0 ? Operands{1, 0} : Operands{0, 1}};
    default:
      return {};
  }
}

/// The values of all steps at one input.
struct Trace {
  const Results& steps;
  std::size_t input;

  [[nodiscard]] double sign_of(const Operand& operand) const {
    const bool flipped = operand.magnitude && std::signbit(steps[operand.step][input]);
    return flipped == operand.negated ? 1 : -1;
  }

  [[nodiscard]] double value_of(const Operand& operand) const {
    return is_constant(operand) ? operand.constant : sign_of(operand) * steps[operand.step][input];
  }
};

/// Finds the sensitivities from the result backward, as reverse-mode differentiation does.
Enclosure enclose_result(const Program& program, const Trace& trace,
                         const std::vector<Linearised>& steps, const Operand& result) {
  Enclosure enclosure{.value = trace.value_of(result)};

  std::vector<long double> sensitivities(steps.size());
  const auto pass_to = [&](const Operand& operand, long double sensitivity) {
    if (!is_constant(operand)) sensitivities[operand.step] += trace.sign_of(operand) * sensitivity;
  };
  pass_to(result, 1);
  for (std::size_t i = steps.size(); i-- > 0;) {
    const long double sensitivity = sensitivities[i];
    if (sensitivity == 0) continue;
    const Linearised& step = steps[i];
    enclosure.offset += sensitivity * (step.bias - step.error);
    enclosure.spread += std::abs(sensitivity) * step.reach;
    for (std::size_t k = 0; k < step.slopes.size(); ++k) {
      pass_to(program.steps[i].operands[k], sensitivity * step.slopes[k]);
    }
  }
  return enclosure;
}

}  // namespace

std::vector<std::vector<Enclosure>> enclose_roundings(const Program& program,
                                                      const Results& arguments) {
  Program traced = program;
  traced.results.clear();
  for (int i = 0; i < std::ssize(program.steps); ++i) traced.results.push_back({.step = i});
  const Results values = interpret_rows(traced, arguments);

  std::vector<std::vector<Enclosure>> enclosures(program.results.size());
  std::vector<Linearised> steps(program.steps.size());
  for (Trace trace{values, 0}; trace.input < arguments[0].size(); ++trace.input) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto& [a, b, c] = program.steps[i].operands;
      steps[i] = linearise(program.steps[i], program.rounding,
                           {trace.value_of(a), trace.value_of(b), trace.value_of(c)},
                           values[i][trace.input]);
    }
    for (std::size_t r = 0; r < enclosures.size(); ++r) {
      enclosures[r].push_back(enclose_result(program, trace, steps, program.results[r]));
    }
  }
  return enclosures;
}

}  // namespace polytrig::kernels
