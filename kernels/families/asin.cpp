// asin and acos. Both have a square root's singularity at 1, which each form divides out.
#include <fmt/format.h>

#include "kernels/families/elementary.hpp"

namespace polytrig::kernels {
namespace {

/// Above this the half angle is taken. Its own argument is then below it.
constexpr double kHalfAngleThreshold = 0.5625;

bool is_arccosine(const FunctionSpec& spec) { return spec.function == "acos"; }

/// acos x from acos |x|.
Operand arccosine_by_sign(ProgramBuilder& builder, const FunctionSpec& spec, Operand x,
                          Operand angle) {
  if (spec.lo >= 0) return angle;
  return builder.step("angle", Operation::reflect_if, builder.less("left", x, constant(0)), angle,
                      constant(angle_of(0.5, spec.unit, builder.type())));
}

/// acos |x| = sqrt(1 - |x|) p(|x|). For asin, p(0) is exactly a quarter turn, so that asin 0 = 0.
ProgramForm root_form(const Setting& setting, Division division) {
  const FunctionSpec& spec = setting.subject;
  const double quarter = angle_of(0.25, spec.unit, setting.arithmetic);
  Approximand approximand{.function = in_unit("acos(x)/sqrt(1-x)", spec.unit),
                          .hi = 1 - 0x1p-20,
                          .min_terms = 2,
                          .relative = setting.relative,
                          .weight = setting.relative ? "" : "sqrt(1-x)"};
  if (!is_arccosine(spec)) approximand.fixed = {quarter};
  return make_form(setting, "root of 1 - |x|" + describe(division), {approximand},
                   [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                     const Operand gap = builder.add("gap", constant(1), -magnitude(x));
                     const Operand root = square_root(builder, "root", division, gap);
                     const Operand p = evaluate(builder, "p", polynomials[0], magnitude(x));
                     if (is_arccosine(spec)) {
                       return arccosine_by_sign(builder, spec, x, builder.mul("angle", root, p));
                     }
                     return with_sign_of(builder, spec,
                                         builder.fma("angle", -root, p, constant(quarter)), x);
                   });
}

/// An odd polynomial for asin. Above the threshold, acos |x| = 2 asin sqrt((1 - |x|) / 2).
ProgramForm half_angle_form(const Setting& setting, const Approximand& approximand,
                            Division division) {
  const FunctionSpec& spec = setting.subject;
  return make_form(
      setting, "half angle" + describe_leading_term(approximand) + describe(division),
      {approximand}, [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        const Operand size = magnitude(x);
        const Operand steep = builder.less("steep", constant(kHalfAngleThreshold), size);
        const Operand gap = builder.fma("gap", size, constant(-0.5), constant(0.5));
        const Operand t = builder.select("t", steep, square_root(builder, "root", division, gap),
                                         is_arccosine(spec) ? x : size);
        const Operand p = evaluate(builder, "p", polynomials[0], t);
        const Operand twice = builder.mul("twice", p, constant(2));
        if (is_arccosine(spec)) {
          return builder.select("result", steep, arccosine_by_sign(builder, spec, x, twice),
                                turns_less(builder, 0.25, spec.unit, p));
        }
        const Operand beyond = turns_less(builder, 0.25, spec.unit, twice);
        return with_sign_of(builder, spec, builder.select("angle", steep, beyond, p), x);
      });
}

std::vector<ProgramForm> arcsine_forms(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  std::vector<ProgramForm> forms;
  for (const Division division : divisions_for(setting)) {
    if (division == Division::fine && !setting.nested) continue;  // Its root is IEEE's.
    if (is_arccosine(spec) || !setting.relative) forms.push_back(root_form(setting, division));
    for (const Approximand& approximand :
         odd_approximands(setting, in_unit("asin(x)", spec.unit), kHalfAngleThreshold,
                          spec.unit == Unit::radians)) {
      forms.push_back(half_angle_form(setting, approximand, division));
    }
  }
  return forms;
}

std::vector<SpecialValue> arcsine_special_values(const FunctionSpec& spec) {
  if (!is_arccosine(spec)) return odd_special_values(NAN);
  return {{1, 0}, {INFINITY, NAN}, {-INFINITY, NAN}};
}

Family arcsine_family(const std::string& name, std::vector<Rival> rivals) {
  return {.name = name,
          .formulas = {name + "(x)"},
          .angle = Angle::result,
          .library = {name},
          .rivals = std::move(rivals),
          .needs_range = false,
          .domain =
              [](const FunctionSpec&) {
                return Domain{-1, 1};
              },
          .special_values = arcsine_special_values,
          .forms = arcsine_forms};
}

}  // namespace

Family asin_family() {
  return arcsine_family("asin",
                        {{"asinf", Type::f32, {22, 1}, 2}, {"asin", Type::f64, {60, 1, 0, 41}, 2}});
}

Family acos_family() {
  return arcsine_family("acos",
                        {{"acosf", Type::f32, {23, 1}, 2}, {"acos", Type::f64, {65, 1, 0, 43}, 2}});
}

}  // namespace polytrig::kernels
