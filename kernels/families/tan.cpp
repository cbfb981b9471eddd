// The tangent: an odd polynomial within an eighth of a turn, and its reciprocal in odd quadrants.
#include "kernels/families/elementary.hpp"
#include "kernels/families/fallback.hpp"
#include "kernels/families/reduction.hpp"

namespace polytrig::kernels {
namespace {

ProgramForm tangent_form(const Setting& setting, const Reduction& reduction,
                         const Approximand& approximand, Division division) {
  return make_form(
      setting, describe(reduction) + describe_leading_term(approximand) + describe(division),
      {approximand}, [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        const ReducedAngle reduced = reduce(builder, x, Unit::radians, reduction);
        const Operand p = evaluate(builder, "p", polynomials[0], reduced.angle);
        builder.comment("In an odd quadrant, tan x = -1 / tan r.");
        const Operand odd = quotient(builder, "odd", division, constant(1), -p);
        return builder.step("result", Operation::select_by_bit0, p, odd, reduced.count);
      });
}

std::vector<ProgramForm> tangent_forms(Setting setting) {
  const double reach = extent(setting.subject);
  std::vector<ProgramForm> forms;
  if (!reaches(Period::quarter, Unit::radians, setting.arithmetic, reach)) return forms;
  setting.relative = true;  // A reciprocal turns a small absolute error into a large one.
  for (int parts = 1; parts <= 3; ++parts) {
    const Reduction reduction{Period::quarter, parts};
    const double hi = reduced_bound(reduction, Unit::radians, setting.arithmetic, reach);
    for (const Approximand& approximand : odd_approximands(setting, "tan(x)", hi, true)) {
      for (const Division division : divisions_for(setting)) {
        forms.push_back(tangent_form(setting, reduction, approximand, division));
      }
    }
  }
  return forms;
}

/// The quotient of the results of sincos's fallback.
std::optional<Function> tangent_fallback(const FunctionSpec& spec, double accuracy) {
  FunctionSpec pair = spec;
  pair.function = "sincos";
  std::optional<Function> function = sinusoid_fallback(pair, accuracy / 2);
  if (!function) return std::nullopt;
  function->subject = spec;
  Program& program = function->fallback.value();
  program.steps.push_back({Operation::divide, {program.results[0], program.results[1]}, "tangent"});
  program.results = {{.step = static_cast<int>(program.steps.size()) - 1}};
  return function;
}

}  // namespace

Family tan_family() {
  return {.name = "tan",
          .formulas = {"tan(x)"},
          .angle = Angle::argument,
          .odd_quadrant_formula = "-cos(x)/sin(x)",
          .library = {"tan"},
          .rivals = {{"tanf", Type::f32, {23, 1}, 4}, {"tan", Type::f64, {45, 1, 0, 30}, 2}},
          .needs_range = false,
          .special_values = [](const FunctionSpec&) { return odd_special_values(NAN); },
          .hard_inputs = near_quarter_turns,
          .forms = [](const Setting& setting) { return tangent_forms(setting); },
          .fallback = tangent_fallback};
}

}  // namespace polytrig::kernels
