// The polynomials inside a function: what they approximate, and how they are evaluated.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/program/program.hpp"
#include "polytrig/fit.hpp"

namespace polytrig::kernels {

/// What a polynomial approximates: a minimax problem that lacks only its degree.
struct Approximand {
  std::string function;  ///< An expression in x.
  double lo = 0, hi = 0;
  int first_power = 0;
  int stride = 1;             ///< 2 for an odd or even polynomial.
  std::vector<double> fixed;  ///< The lowest coefficients, where they are given.
  int min_terms = 1;
  bool relative = false;
  Type type = Type::f32;
  std::string weight;     ///< An expression in x that multiplies the error, in place of `relative`.
  bool rational = false;  ///< Whether half of the terms go to a denominator.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the hidden `== 0` for a pointer.
  auto operator<=>(const Approximand&) const = default;
};

/// The sum of coefficients[k] * x^(first_power + k * stride).
struct Polynomial {
  Approximand approximand;
  std::vector<double> coefficients;
  double fit_error = 0;  ///< In exact arithmetic.
  /// If the approximand is rational, the sum is divided by that of denominator[k] * x^(k * stride).
  std::vector<double> denominator;
};

int degree_of(const Polynomial& polynomial);

/// Whether a term more would stay within `max_degree`, and within what a rational may have.
bool can_grow(const Polynomial& polynomial, int max_degree);

/// The minimax polynomial with this many terms. Throws what fit throws.
Polynomial fit_polynomial(const Approximand& approximand, int terms);

/// Horner's rule over the coefficients from `first` on, in `argument`.
Operand horner(ProgramBuilder& builder, std::string_view name, const Polynomial& polynomial,
               std::size_t first, Operand argument);

/// The polynomial at `x` in the fewest operations. A leading term that is fixed to x is added last,
/// which costs nothing and leaves the rounding errors in a small correction.
Operand evaluate(ProgramBuilder& builder, std::string_view name, const Polynomial& polynomial,
                 Operand x);

}  // namespace polytrig::kernels
