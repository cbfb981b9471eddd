// A way to compute a function, complete but for its polynomials. The search knows no more of a
// reduction or a form than this.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/families/function_spec.hpp"
#include "kernels/program/polynomial.hpp"

namespace polytrig::kernels {

/// What all shapes of one search have in common.
struct Setting {
  FunctionSpec subject;
  Type arithmetic = Type::f32;  ///< The subject's type, or the next wider one.
  Rounding rounding = Rounding::rn;
  bool relative = false;  ///< Whether polynomials minimise relative error.
};

struct ProgramForm {
  std::string description;
  std::vector<Approximand> approximands;
  /// Takes one polynomial for each approximand.
  std::function<Program(const std::vector<Polynomial>&)> assemble;
};

}  // namespace polytrig::kernels
