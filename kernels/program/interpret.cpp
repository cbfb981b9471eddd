#include "kernels/program/interpret.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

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

/// The operations that work on bits, as elementary.h.in defines them.
template <class Real>
struct BitOperations {
  static constexpr int kFraction = std::numeric_limits<Real>::digits - 1;
  static constexpr unsigned kBias = std::numeric_limits<Real>::max_exponent - 1;
  static constexpr int kLowBits = 8 * sizeof(Real) - 32;
  using Word = std::conditional_t<kLowBits == 0, std::uint32_t, std::uint64_t>;

  static Word bits(Real a) { return std::bit_cast<Word>(a); }
  static Real real(Word word) { return std::bit_cast<Real>(word); }

  static Real min(Real a, Real b, Real) { return a < b ? a : b < a ? b : real(bits(a) | bits(b)); }
  static Real scale(Real a, Real count, Real) { return real(bits(a) + (bits(count) << kFraction)); }
  static Real ldexp(Real a, Real count, Real) {
    const unsigned both = static_cast<unsigned>(bits(count)) + 2 * kBias, half = both >> 1;
    return a * real(Word{half} << kFraction) * real(Word{both - half} << kFraction);
  }
  static int binade(Real a, Real least) {
    return static_cast<int>((bits(a) >> kLowBits) - (bits(least) >> kLowBits)) >>
           (kFraction - kLowBits);
  }
  static Real significand(Real a, Real least, Real) {
    return real(bits(a) - (static_cast<Word>(binade(a, least)) << kFraction));
  }
  static Real normaliser(Real a, Real, Real) {
    return real((~bits(a) & Word{2 * kBias - 2} << kFraction) | Word{2} << kFraction);
  }
};

template <class Real>
Real flushed(Real a) {
  return std::fpclassify(a) == FP_SUBNORMAL ? std::copysign(Real{0}, a) : a;
}

/// An ideal special-function unit, whose results are correctly rounded, and flushed as a GPU's are.
template <class Real>
Real ideal_sfu(Operation operation, Real a, Real b) {
  const double x = flushed(a);
  const auto result = [](double value) { return flushed(static_cast<Real>(value)); };
  if (operation == Operation::sfu_sin) return result(std::sin(x));
  if (operation == Operation::sfu_cos) return result(std::cos(x));
  if (operation == Operation::sfu_rcp) return result(1 / x);
  if (operation == Operation::sfu_exp2) return result(std::exp2(x));
  if (operation == Operation::sfu_log2) return result(std::log2(x));
  if (operation == Operation::sfu_tanh) return static_cast<Real>(std::tanh(double{a}));
  // After one step of Newton's iteration, a double is too small by about this much.
  const double shortfall =
      sizeof(Real) == 8 && operation != Operation::sfu_divide_finely ? 0x1p-40 : 0;
  int exponent = 0;
  const auto refined = [&](double exact, double seeded) {
    return static_cast<Real>(
        std::frexp(std::abs(seeded), &exponent) == 0.5 ? exact : exact * (1 - shortfall));
  };
  if (operation == Operation::sfu_sqrt) return refined(std::sqrt(x), x);
  return std::isnormal(b) && std::isnormal(1 / b) ? refined(a / b, b) : NAN;
}

template <Type type>
void run_step(const Step& step, Rounding rounding, const std::vector<Column>& columns,
              Column& out) {
  using Real = std::conditional_t<type == Type::f32, float, double>;
  using Bits = BitOperations<Real>;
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
    case Operation::less:
      return each([](Real a, Real b, Real) { return a < b; });
    case Operation::equal:
      return each([](Real a, Real b, Real) { return a == b; });
    case Operation::sign_bit:
      return each([](Real a, Real, Real) { return std::signbit(a); });
    case Operation::select:
      return each([](Real condition, Real a, Real b) { return condition != 0 ? a : b; });
    case Operation::add_if:
      return each([](Real condition, Real a, Real b) { return condition != 0 ? a + b : a; });
    case Operation::mul_if:
      return each([](Real condition, Real a, Real b) { return condition != 0 ? a * b : a; });
    case Operation::reflect_if:
      return each([](Real condition, Real a, Real b) { return condition != 0 ? b - a : a; });
    case Operation::min:
      return each(Bits::min);
    case Operation::max:
      return each([](Real a, Real b, Real) { return -Bits::min(-a, -b, 0); });
    case Operation::min_number:
      return each([](Real a, Real b, Real) { return std::fmin(a, b); });
    case Operation::times_sign:
      return each([](Real a, Real b, Real) { return std::signbit(b) ? -a : a; });
    case Operation::divide:
      return each([](Real a, Real b, Real) { return a / b; });
    case Operation::sqrt:
      return each([](Real a, Real, Real) { return std::sqrt(a); });
    case Operation::scale:
      return each(Bits::scale);
    case Operation::ldexp:
      return each(Bits::ldexp);
    case Operation::exponent:
      return each([](Real a, Real least, Real) { return Bits::binade(a, least); });
    case Operation::significand:
      return each(Bits::significand);
    case Operation::normaliser:
      return each(Bits::normaliser);
    default:
      return each([&](Real a, Real b, Real) { return ideal_sfu(step.operation, a, b); });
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
