// The arctangent: an odd polynomial up to 1, and beyond that a quarter turn less atan(1 / x).
#include "kernels/families/elementary.hpp"

namespace polytrig::kernels {
namespace {

/// From here on the arctangent rounds to a quarter turn.
constexpr double kLargestDivisor = 0x1p60;

ProgramForm arctangent_form(const Setting& setting, const Approximand& approximand,
                            Division division) {
  const FunctionSpec& spec = setting.subject;
  const Type type = setting.arithmetic;
  // Only these two reciprocals are right, or harmless, for every number.
  const bool takes_any =
      division == Division::ieee || (division == Division::quick && type == Type::f32);
  return make_form(
      setting, "reciprocal beyond 1" + describe_leading_term(approximand) + describe(division),
      {approximand}, [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        const Operand size = magnitude(x), one = constant(1);
        const Operand steep = builder.less("steep", one, size);
        const Operand divisor = takes_any || extent(spec) <= kLargestDivisor
                                    ? size
                                    : at_most(builder, "divisor", size, constant(kLargestDivisor));
        const Operand inverse = quotient(builder, "inverse", division, one, divisor);
        const Operand t = builder.select("t", steep, inverse, size);
        const Operand p = evaluate(builder, "p", polynomials[0], t);
        const Operand angle =
            approximand.fixed.empty()
                ? builder.step("angle", Operation::reflect_if, steep, p,
                               constant(angle_of(0.25, spec.unit, type)))
                : builder.select("angle", steep, turns_less(builder, 0.25, spec.unit, p), p);
        return with_sign_of(builder, spec, angle, x);
      });
}

std::vector<ProgramForm> arctangent_forms(const Setting& setting) {
  const Unit unit = setting.subject.unit;
  std::vector<ProgramForm> forms;
  for (const Approximand& approximand :
       odd_approximands(setting, in_unit("atan(x)", unit), 1, unit == Unit::radians)) {
    for (const Division division : divisions_for(setting)) {
      forms.push_back(arctangent_form(setting, approximand, division));
    }
  }
  return forms;
}

}  // namespace

Family atan_family() {
  return {.name = "atan",
          .formulas = {"atan(x)"},
          .angle = Angle::result,
          .library = {"atan"},
          .rivals = {{"atanf", Type::f32, {17, 1}, 2}, {"atan", Type::f64, {41, 1, 0, 27}, 2}},
          .needs_range = false,
          .special_values =
              [](const FunctionSpec& spec) {
                return odd_special_values(angle_of(0.25, spec.unit, spec.type));
              },
          .forms = arctangent_forms};
}

}  // namespace polytrig::kernels
