// The error function: 1 - 2^q(|x|), a polynomial up to where it is flat, or the SFU's tanh of one.
#include <fmt/format.h>

#include "kernels/families/elementary.hpp"
#include "kernels/families/flat_tails.hpp"

namespace polytrig::kernels {
namespace {

/// Below this, the subtraction from 1 cancels, and a small relative error needs a polynomial.
constexpr double kLeastForComplement = 0.921875;

/// From here on, 1 is close enough to erf.
double erf_saturation(const Setting& setting) {
  const double tolerance = std::max(setting.tolerance, spacing(0.5, setting.subject.type) / 2);
  double x = 1;
  while (std::erfc(x) > 0.75 * tolerance) x += 0x1p-6;
  return x;
}

/// An error of q counts for erfc times as much in erf. Where erfc is below the tolerance, a floor
/// on the weight keeps that error small enough for this to hold.
Approximand log_of_complement(double lo, double hi) {
  return {.function = "log2(erfc(x))",
          .lo = lo,
          .hi = hi,
          .first_power = lo == 0 ? 1 : 0,
          .min_terms = 2,
          .weight = fmt::format("log(2)*(erfc(x)+4*erfc({}))", hex_text(hi))};
}

/// Without `cuts_off`, q must keep falling beyond the interval that it was fitted on.
ProgramForm complement_form(const Setting& setting, const ProgramForm& exp2, bool cuts_off,
                            const std::optional<Approximand>& near_zero) {
  const double limit = erf_saturation(setting);
  std::vector<Approximand> approximands =
      approximands_with(exp2, log_of_complement(near_zero ? kLeastForComplement : 0, limit));
  if (near_zero) approximands.push_back(*near_zero);
  ProgramForm form = make_form(
      setting, "1 - exp2 (" + exp2.description + ")" + (near_zero ? ", a polynomial near 0" : ""),
      approximands, [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        const Operand size = magnitude(x), one = constant(1);
        const Operand q = evaluate(builder, "q", polynomials[exp2.approximands.size()], size);
        Operand value = builder.fused_add("outer", one, -call_form(builder, exp2, polynomials, q));
        if (cuts_off) {
          value = builder.select("outer", builder.less("flat", constant(limit), size), one, value);
        }
        if (near_zero) {
          const Operand square = builder.mul("square", size, size);
          const Operand rest = horner(builder, "s", polynomials.back(), 0, square);
          const Operand is_outer = builder.less("is_outer", constant(kLeastForComplement), size);
          value = builder.select("value", is_outer, value, builder.fma("s", rest, size, size));
        }
        return with_sign_of(builder, setting.subject, value, x);
      });
  form.keeps_natural_bound = true;
  return form;
}

/// erf x = tanh(x p(x^2)). With `holds`, x^2 stops growing where p's interval ends.
ProgramForm sfu_tanh_form(const Setting& setting, bool holds) {
  const double limit = erf_saturation(setting);
  const Approximand approximand{.function = "atanh(erf(x))",
                                .hi = limit,
                                .first_power = 1,
                                .stride = 2,
                                .min_terms = 2,
                                .weight = fmt::format("(1-erf(x)^2+8*erfc({})){}", hex_text(limit),
                                                      setting.relative ? "/erf(x)" : "")};
  return make_form(setting, "tanh of a polynomial, SFU", {approximand},
                   [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                     Operand square = builder.mul("square", x, x);
                     if (holds) square = at_most(builder, "held", square, constant(limit * limit));
                     const Operand p = horner(builder, "p", polynomials[0], 0, square);
                     return builder.step("result", Operation::sfu_tanh, builder.mul("p", p, x));
                   });
}

std::vector<ProgramForm> erf_forms(const Setting& setting) {
  std::vector<ProgramForm> forms = flat_tail_forms(setting);
  const double limit = erf_saturation(setting);
  const bool passes_limit = extent(setting.subject) > limit;
  if (has_sfu_functions(setting)) {
    forms.push_back(sfu_tanh_form(setting, false));
    if (passes_limit) forms.push_back(sfu_tanh_form(setting, true));
  }
  const Approximand near_zero{.function = "erf(x)/x-1",
                              .hi = kLeastForComplement,
                              .stride = 2,
                              .min_terms = 2,
                              .weight = "x/erf(x)"};
  for (const ProgramForm& exp2 : nested_forms(setting, "exp2", -2 * limit * limit - 4, 0)) {
    for (const bool cuts_off : {false, true}) {
      // Only the SFU's exponential takes any argument.
      if (cuts_off ? !passes_limit : passes_limit && !exp2.approximands.empty()) continue;
      if (!setting.relative) forms.push_back(complement_form(setting, exp2, cuts_off, {}));
      if (setting.relative || !setting.nested) {
        forms.push_back(complement_form(setting, exp2, cuts_off, near_zero));
      }
    }
  }
  return forms;
}

}  // namespace

Family erf_family() {
  return {.name = "erf",
          .formulas = {"erf(x)"},
          .library = {"erf"},
          .rivals = {{"erff", Type::f32, {21, 1}, 2}, {"erf", Type::f64, {52, 1, 0, 42}, 2}},
          .needs_range = false,
          .special_values = [](const FunctionSpec&) { return odd_special_values(1); },
          .bound = ResultBound{-1, 1},
          .forms = erf_forms};
}

}  // namespace polytrig::kernels
