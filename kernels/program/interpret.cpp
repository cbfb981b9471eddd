#include "kernels/program/interpret.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "kernels/program/skeletons/directed_fma.hpp"

namespace polytrig::kernels {
namespace {

/// Inputs that pass through each step together: few enough to stay in the first-level cache.
constexpr std::size_t kColumnLength = 128;
using Column = std::array<double, kColumnLength>;

/// A double holds the exact sum or product of two halves, and rounds their FMA harmlessly.
template <Type type>
double rounded(double value) {
  if constexpr (type == Type::f16x2) return round_to(value, type);
  if constexpr (type == Type::f32) return static_cast<float>(value);
  return value;
}

template <Type type>
bool count_bit(double count, int bit) {
  return (std::bit_cast<std::uint64_t>(count) >> (53 - traits(type).precision + bit) & 1) != 0;
}

/// The values of an operand. Constants, negations and magnitudes are written to `scratch`.
const Column& column_of(const Operand& value, const std::vector<Column>& columns, Column& scratch) {
  if (is_constant(value)) {
    scratch.fill(value.constant);
    return scratch;
  }
  if (!value.magnitude && !value.negated) return columns[value.step];
  std::ranges::transform(columns[value.step], scratch.begin(), [&](double v) {
    const double plain = value.magnitude ? std::abs(v) : v;
    return value.negated ? -plain : plain;
  });
  return scratch;
}

template <Type type>
void run_step(const Step& step, Rounding rounding, const std::vector<Column>& columns,
              Column& out) {
  using Real = std::conditional_t<type == Type::f32, float, double>;
  constexpr std::array kModes = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  const int mode = kModes.at(static_cast<int>(rounding));
  const auto each = [&](auto operation) {
    std::array<Column, 3> scratch;
    const Column& a = column_of(step.operands[0], columns, scratch[0]);
    const Column& b = column_of(step.operands[1], columns, scratch[1]);
    const Column& c = column_of(step.operands[2], columns, scratch[2]);
    for (std::size_t i = 0; i < kColumnLength; ++i) {
      out[i] = rounded<type>(operation(Real(a[i]), Real(b[i]), Real(c[i])));
    }
  };
  switch (step.operation) {
    case Operation::add:
      return each([](Real a, Real b, Real) { return a + b; });
    case Operation::mul:
      return each([](Real a, Real b, Real) { return a * b; });
    case Operation::fma:
      return each([](Real a, Real b, Real c) { return std::fma(a, b, c); });
    case Operation::directed_fma:
      return each([&](Real a, Real b, Real c) { return directed_fma(a, b, c, mode); });
    case Operation::clamp:
      return each([](Real a, Real, Real) { return std::clamp<Real>(a, -1, 1); });
    case Operation::negate_if_bit0:
      return each([](Real a, Real count, Real) { return count_bit<type>(count, 0) ? -a : a; });
    case Operation::negate_if_bit1:
      return each([](Real a, Real count, Real) { return count_bit<type>(count, 1) ? -a : a; });
    case Operation::select_by_bit0:
      return each([](Real a, Real b, Real count) { return count_bit<type>(count, 0) ? b : a; });
    default:
      throw std::logic_error("only a GPU can run this program");
  }
}

}  // namespace

Results interpret(const Program& program, std::span<const double> inputs) {
  return interpret_rows(program, {std::vector(inputs.begin(), inputs.end())});
}

Results interpret_rows(const Program& program, const Results& arguments) {
  const std::size_t length = arguments[0].size();
  const auto run = program.type == Type::f16x2 ? run_step<Type::f16x2>
                   : program.type == Type::f32 ? run_step<Type::f32>
                                               : run_step<Type::f64>;
  Results results(program.results.size(), std::vector<double>(length));
  std::vector<Column> columns(program.steps.size());
  Column scratch;
  for (std::size_t first = 0; first < length; first += kColumnLength) {
    const std::size_t count = std::min(kColumnLength, length - first);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      std::copy_n(&arguments[i][first], count, columns[i].begin());
    }
    for (std::size_t i = arguments.size(); i < columns.size(); ++i) {
      run(program.steps[i], program.rounding, columns, columns[i]);
    }
    for (std::size_t r = 0; r < results.size(); ++r) {
      std::copy_n(column_of(program.results[r], columns, scratch).begin(), count,
                  &results[r][first]);
    }
  }
  if (!program.caller_type) return results;
  for (std::vector<double>& values : results) {
    for (double& value : values) value = round_to(value, *program.caller_type);
  }
  return results;
}

}  // namespace polytrig::kernels
