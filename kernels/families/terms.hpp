// An expression in terms of what a program can compute: arithmetic, roots and the named functions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/families/function_spec.hpp"
#include "remez/expression/formula.hpp"

namespace polytrig::kernels {

/// A node of the expression. Of the operations, only x, number, negate, call and the binary ones
/// other than power occur. A call is of abs, sqrt, a named function, or one that Rewriting keeps.
struct Term {
  remez::Op op = remez::Op::x;
  int left = -1, right = -1;  ///< Earlier terms.
  const remez::Function* function = nullptr;
  double value = 0;  ///< Of a number.

  bool operator==(const Term&) const = default;
};

/// Which identities are applied, such as 2 / (1 + exp(-2u)) = 1 + tanh(u).
enum class Rewriting {
  as_given,
  without_overflow,  ///< In log(1 + exp(u)), the exponential is of -|u|. So it is in the next two.
  by_tanh,           ///< The logistic function takes one operation of the SFU in the place of two.
  /// Nothing cancels near 0 or in a tail: exp(u) - 1 becomes expm1(u), 1 + erf(u) erfc(-u), and so
  /// on. The functions that would cancel if they were written out stay calls.
  without_cancellation,
};

/// Constants are folded, and equal terms are one. The last is the expression's value. Empty if the
/// expression calls a function that cannot be written with these, such as gamma.
std::vector<Term> terms_of(const std::string& expression,
                           Rewriting rewriting = Rewriting::as_given);

/// The value of each term at x, in doubles.
std::vector<double> values_of_terms(const std::vector<Term>& terms, double x);

/// For each term, the least and the greatest value that it has on a sample of the spec's domain.
std::vector<std::array<double, 2>> sampled_ranges(const std::vector<Term>& terms,
                                                  const FunctionSpec& spec);

}  // namespace polytrig::kernels
