// A form is one way to compute a function, such as "reduce by half turns, then an odd polynomial".
// It fixes every step but leaves the degrees and the coefficients to the search.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/families/function_spec.hpp"
#include "kernels/program/polynomial.hpp"

namespace polytrig::kernels {

/// What a family needs to know to list its forms.
struct Setting {
  FunctionSpec subject;
  Type arithmetic = Type::f32;  ///< The function's own type, or the next wider one.
  Rounding rounding = Rounding::rn;
  bool relative = false;            ///< Whether polynomials minimise relative error.
  bool tries_sfu = false;           ///< Whether forms may use the special-function unit.
  std::optional<int> degree;        ///< From --degree.
  std::optional<Period> reduction;  ///< From --reduction.
  /// About the error that the budget allows a result near 1.
  double tolerance = 0;
  /// Whether the function is a part of another, so that only its likeliest forms are wanted.
  bool nested = false;
  std::vector<double> exact;  ///< From --exact.
};

struct ProgramForm {
  std::string description;                ///< For the header's Method line.
  std::vector<Approximand> approximands;  ///< What each of its polynomials approximates.
  /// Builds the program, given one polynomial for each approximand.
  std::function<Program(const std::vector<Polynomial>&)> assemble;
  bool keeps_natural_bound = false;  ///< Whatever its coefficients are, as 1 - 2^q does.
};

}  // namespace polytrig::kernels
