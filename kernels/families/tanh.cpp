// The hyperbolic tangent: 1 - 2 / (1 + exp(2|x|)), a polynomial up to where it is flat, or the
// SFU's.
#include <numbers>

#include "kernels/families/elementary.hpp"
#include "kernels/families/flat_tails.hpp"

namespace polytrig::kernels {
namespace {

/// Below this, the subtraction from 1 cancels, and a small relative error needs a polynomial.
constexpr double kLeastForExponential = 0.625;

constexpr double kOctavesInUnit = 2 * std::numbers::log2e;

/// From here on tanh rounds to 1.
double tanh_saturation(Type type) { return type == Type::f64 ? 20 : 10; }

ProgramForm exponential_tanh(const Setting& setting, const ProgramForm& exp2, Division division,
                             const std::optional<Approximand>& near_zero) {
  const FunctionSpec& spec = setting.subject;
  const double limit = tanh_saturation(spec.type);
  ProgramForm form = make_form(
      setting,
      "from exp2 (" + exp2.description + ")" + (near_zero ? ", a polynomial near 0" : "") +
          describe(division),
      near_zero ? approximands_with(exp2, *near_zero) : exp2.approximands,
      [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        const Operand size = magnitude(x), one = constant(1);
        const Operand held =
            extent(spec) > limit ? at_most(builder, "held", size, constant(limit)) : size;
        const Operand octaves =
            builder.mul("octaves", held, constant(round_to(kOctavesInUnit, builder.type())));
        const Operand sum =
            builder.fused_add("sum", call_form(builder, exp2, polynomials, octaves), one);
        Operand value =
            builder.fma("outer", quotient(builder, "share", division, one, sum), constant(-2), one);
        if (near_zero) {
          const Operand close = evaluate(builder, "q", polynomials.back(), size);
          const Operand is_outer = builder.less("is_outer", constant(kLeastForExponential), size);
          value = builder.select("value", is_outer, value, close);
        }
        return with_sign_of(builder, spec, value, x);
      });
  form.keeps_natural_bound = true;
  return form;
}

std::vector<ProgramForm> tanh_forms(const Setting& setting) {
  std::vector<ProgramForm> forms = flat_tail_forms(setting);
  if (has_sfu_functions(setting)) {
    forms.push_back(
        make_form(setting, "SFU", {}, [](ProgramBuilder& builder, Operand x, Polynomials) {
          return builder.step("result", Operation::sfu_tanh, x);
        }));
  }
  const double reach = kOctavesInUnit * tanh_saturation(setting.subject.type);
  const Approximand near_zero =
      odd_approximands(setting, "tanh(x)", kLeastForExponential, true).back();
  for (const ProgramForm& exp2 : nested_forms(setting, "exp2", 0, reach)) {
    for (const Division division : divisions_for(setting)) {
      if (!setting.relative) forms.push_back(exponential_tanh(setting, exp2, division, {}));
      if (setting.relative || !setting.nested) {
        forms.push_back(exponential_tanh(setting, exp2, division, near_zero));
      }
    }
  }
  return forms;
}

}  // namespace

Family tanh_family() {
  return {.name = "tanh",
          .formulas = {"tanh(x)"},
          .library = {"tanh"},
          .rivals = {{"tanhf", Type::f32, {15, 2}, 2},
                     {"__tanhf", Type::f32, {1, 1}, 8192},
                     {"tanh", Type::f64, {60, 2, 0, 35}, 1}},
          .needs_range = false,
          .special_values = [](const FunctionSpec&) { return odd_special_values(1); },
          .bound = ResultBound{-1, 1},
          .forms = tanh_forms};
}

}  // namespace polytrig::kernels
