// What the forms of the elementary functions share.
#pragma once

#include <span>

#include "kernels/families/family.hpp"
#include "kernels/program/arithmetic.hpp"

namespace polytrig::kernels {

using Polynomials = std::span<const Polynomial>;

/// Builds the result for the argument x, given one polynomial for each approximand.
using Steps = std::function<Operand(ProgramBuilder& builder, Operand x, Polynomials polynomials)>;

/// A form with one argument and one result. The approximands get the setting's arithmetic.
ProgramForm make_form(const Setting& setting, std::string description,
                      std::vector<Approximand> approximands, Steps steps);

/// The setting of `function` for arguments from `lo` to `hi`, as a part of another function.
Setting nested_setting(Setting setting, const std::string& function, double lo, double hi);

/// The forms of the named function in that setting.
std::vector<ProgramForm> nested_forms(const Setting& setting, const std::string& name, double lo,
                                      double hi);

/// The steps of a nested form. Its polynomials come first in `polynomials`.
Operand call_form(ProgramBuilder& builder, const ProgramForm& form, Polynomials polynomials,
                  Operand argument);

/// The approximands of `form`, and then one more.
std::vector<Approximand> approximands_with(const ProgramForm& form, Approximand last);

/// Whether forms may use the SFU's exponential, logarithm and tanh, which are for floats.
inline bool has_sfu_functions(const Setting& setting) {
  return setting.tries_sfu && setting.arithmetic == Type::f32;
}

/// The ways to divide that are worth trying.
std::vector<Division> divisions_for(const Setting& setting);

/// The one of them that suits the budget best.
Division likeliest_division(Setting setting);

/// `approximand` as a rational function.
Approximand as_rational(Approximand approximand);

/// The polynomial at `x`, divided by its denominator if it has one.
Operand evaluate_quotient(ProgramBuilder& builder, const Polynomial& polynomial, Operand x,
                          Division division);

/// Odd polynomials for `formula` on [0, hi]: one that is free and, if `unit_slope`, one that starts
/// with exactly x.
std::vector<Approximand> odd_approximands(const Setting& setting, const std::string& formula,
                                          double hi, bool unit_slope);

/// Nothing, or a clause for a Method line if the leading term is fixed.
std::string describe_leading_term(const Approximand& approximand);

/// An odd function at x, from its `value` at |x|.
Operand with_sign_of(ProgramBuilder& builder, const FunctionSpec& spec, Operand value, Operand x);

/// So many turns in the spec's unit, rounded to `type`.
double angle_of(double turns, Unit unit, Type type);

/// So many turns less `value`. In radians the angle is the product of two constants, which gives
/// the FMA a dozen more of its bits.
Operand turns_less(ProgramBuilder& builder, double turns, Unit unit, Operand value);

/// The special values of an odd function that tends to `limit`. That may be NaN.
std::vector<SpecialValue> odd_special_values(double limit);

}  // namespace polytrig::kernels
