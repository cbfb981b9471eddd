// Sine and cosine by reduction, polynomials about zero, and symmetry.
#pragma once

#include "kernels/families/program_form.hpp"
#include "kernels/families/reduction.hpp"

namespace polytrig::kernels {

/// How the sine and cosine of the reduced angle r are evaluated.
enum class Scheme {
  free,           ///< Every coefficient is fitted.
  fixed_leading,  ///< The leading term is exact, and is added last.
  fixed_cube,     ///< The same as r + r^3 p, which is a little more accurate than r + r (r^2 p).
  compensated,    ///< Also carries the rounding errors of the angle and of 1 - r^2/2.
  sfu,            ///< No polynomial: the special-function unit.
};

/// All the choices that make one form.
struct Recipe {
  Reduction reduction;
  Scheme scheme = Scheme::free;
  /// The odd polynomial serves for the cosine too, as cos r = sin(quarter turn - |r|).
  bool folds_cosine = false;
};

/// The approximands are the odd one and then the even one, as far as the recipe uses them.
ProgramForm periodic_form(const Setting& setting, const Recipe& recipe);

/// The results for an angle that is already reduced as the recipe says. It is in the function's
/// unit, or in radians for the compensated form.
std::vector<Operand> evaluate_reduced(ProgramBuilder& builder, const Setting& setting,
                                      const Recipe& recipe, const ReducedAngle& reduced,
                                      const std::vector<Polynomial>& polynomials);

/// What `reduce` must add to its count: a cosine alone is the sine of the next quadrant.
int count_bias(const FunctionSpec& spec, const Recipe& recipe);

}  // namespace polytrig::kernels
