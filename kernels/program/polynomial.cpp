#include "kernels/program/polynomial.hpp"

#include <cmath>

#include "polytrig/error.hpp"

namespace polytrig::kernels {
namespace {

/// Past this many terms, the search for machine coefficients takes longer than tuning them.
constexpr int kMaxTermsInFormat = 9;

/// A rational with more terms takes long to fit, and seldom gains after its roundings.
constexpr std::size_t kMaxTermsInRational = 14;

CoefficientFormat format_of(Type type, int terms) {
  if (terms > kMaxTermsInFormat) return CoefficientFormat::real;
  if (type == Type::f16x2) return CoefficientFormat::f16;
  return type == Type::f32 ? CoefficientFormat::f32 : CoefficientFormat::f64;
}

/// x + x^(1 + stride) * (the other terms).
Operand correction_to_x(ProgramBuilder& builder, std::string_view name,
                        const Polynomial& polynomial, Operand x, Operand argument) {
  const Operand others = horner(builder, name, polynomial, 1, argument);
  if (polynomial.approximand.stride == 1) {
    return builder.directed_fma(name, others, builder.mul("square", x, x), x);
  }

  // At x = +-0 the correction must be the zero that changes no sum: -0, or +0 when rounding down.
  // With a negative coefficient, adding a zero to the cube gives it the sign that this takes.
  const Operand zero = constant(builder.rounding() == Rounding::rd ? -0.0 : 0.0);
  const Operand cube = polynomial.coefficients[1] < 0
                           ? builder.directed_fma("cube", argument, x, zero)
                           : builder.mul("cube", argument, x);
  return builder.directed_fma(name, others, cube, x);
}

}  // namespace

int degree_of(const Polynomial& polynomial) {
  return polynomial.approximand.first_power +
         polynomial.approximand.stride * (static_cast<int>(polynomial.coefficients.size()) - 1);
}

bool can_grow(const Polynomial& polynomial, int max_degree) {
  return polynomial.approximand.rational
             ? polynomial.coefficients.size() + polynomial.denominator.size() <= kMaxTermsInRational
             : degree_of(polynomial) + polynomial.approximand.stride <= max_degree;
}

Polynomial fit_polynomial(const Approximand& approximand, int terms) {
  FitProblem problem{.function = approximand.function,
                     .lo = hex_text(approximand.lo),
                     .hi = hex_text(approximand.hi),
                     .relative = approximand.relative,
                     .weight = approximand.weight,
                     .format = format_of(approximand.type, terms)};
  if (approximand.rational) {
    problem.format = CoefficientFormat::real;
    problem.tolerance = 1e-3;
    for (int k = 0; k <= terms / 2; ++k)
      problem.denominator_powers.push_back(k * approximand.stride);
    terms -= terms / 2;
  }
  for (int k = 0; k < terms; ++k) {
    problem.powers.push_back(approximand.first_power + k * approximand.stride);
    if (k < std::ssize(approximand.fixed)) {
      problem.fixed[problem.powers.back()] = hex_text(approximand.fixed[k]);
    }
  }
  const Fit fit = polytrig::fit(problem);
  const auto rounded = [&](std::vector<double> coefficients) {
    for (double& coefficient : coefficients) {
      coefficient = round_to(coefficient, approximand.type);
      if (std::isinf(coefficient)) throw InputError("a coefficient is too large for the type");
    }
    return coefficients;
  };
  return {approximand, rounded(fit.coefficients), fit.max_error,
          rounded(fit.denominator_coefficients)};
}

Operand horner(ProgramBuilder& builder, std::string_view name, const Polynomial& polynomial,
               std::size_t first, Operand argument) {
  const std::vector<double>& coefficients = polynomial.coefficients;
  Operand sum = constant(coefficients.back());
  for (std::size_t k = coefficients.size() - 1; k-- > first;) {
    sum = builder.directed_fma(name, sum, argument, constant(coefficients[k]));
  }
  return sum;
}

Operand evaluate(ProgramBuilder& builder, std::string_view name, const Polynomial& polynomial,
                 Operand x) {
  const Approximand& approximand = polynomial.approximand;
  const Operand argument = approximand.stride == 2 ? builder.mul("square", x, x) : x;
  if (approximand.first_power == 1 && approximand.fixed == std::vector{1.0} &&
      polynomial.coefficients.size() > 1) {
    return correction_to_x(builder, name, polynomial, x, argument);
  }
  Operand sum = horner(builder, name, polynomial, 0, argument);
  for (int power = 0; power < approximand.first_power; ++power) sum = builder.mul(name, sum, x);
  return sum;
}

}  // namespace polytrig::kernels
