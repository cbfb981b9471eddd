#include "kernels/families/cancellation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/families/elementary.hpp"
#include "polytrig/expression.hpp"
#include "remez/expression/formula.hpp"

namespace polytrig::kernels {
namespace {

/// Room for the error of a polynomial that is an exponent.
constexpr double kSpareOctaves = 1;

/// Up to here, one polynomial is cheaper than a second form and a selection.
constexpr double kReachOfLonePolynomial = 1.0625;

bool is_odd_formula(const std::string& formula) {
  remez::Formula parsed;
  return remez::parity_of(parsed, remez::parse(formula, parsed)) == remez::Parity::odd;
}

/// erfc(a) = 2^p(a) or, with `divides`, t * 2^(p(t) - a^2 / ln 2) for t = 1 / (a + 2), which needs
/// far fewer terms on a long range. p serves a = |x| from `least` to `most`.
ProgramForm erfc_form(const Setting& setting, const ProgramForm& exp2, double least, double most,
                      bool divides) {
  const FunctionSpec& spec = setting.subject;
  const Division division = divides ? likeliest_division(setting) : Division::ieee;
  const double octaves_in_unit = round_to(1 / std::log(2.0), setting.arithmetic);
  const Approximand of_size{"log2(erfc(x))", least, most};
  const Approximand of_inverse{
      fmt::format("log2(erfc(1/x-2)/x)+{}*(1/x-2)^2", hex_text(octaves_in_unit)), 1 / (most + 2),
      1 / (least + 2)};
  return make_form(
      setting,
      fmt::format("exp2 ({}) of a polynomial{}{}", exp2.description,
                  divides ? " in 1 / (|x| + 2)" : "", describe(division)),
      approximands_with(exp2, divides ? of_inverse : of_size),
      [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        Operand a = magnitude(x);
        if (extent(spec) > most) a = at_most(builder, "held", a, constant(most));
        const Operand t = divides ? quotient(builder, "t", division, constant(1),
                                             builder.fused_add("shifted", a, constant(2)))
                                  : a;
        Operand q = evaluate(builder, "q", polynomials.back(), t);
        if (divides)
          q = builder.fma("q", builder.mul("square", a, a), constant(-octaves_in_unit), q);
        Operand tail = call_form(builder, exp2, polynomials, q);
        if (divides) tail = builder.mul("tail", tail, t);
        if (spec.lo >= 0) return tail;
        return builder.select("erfc", builder.less("left", x, constant(0)),
                              builder.fused_add("rest", constant(2), -tail), tail);
      });
}

}  // namespace

std::vector<ProgramForm> forms_with_polynomial_near_zero(
    const Setting& setting,
    const std::function<std::vector<ProgramForm>(const Setting&)>& farther) {
  const FunctionSpec& spec = setting.subject;
  const bool odd = is_odd_formula(spec.function);
  // The nearer to 0 the other form takes over, the more bits it loses there.
  const bool loose = setting.tolerance > 32 * spacing(1, setting.arithmetic);
  const double reach = (loose ? 0.25 : 0.5) * (odd ? 1.5 : 1);
  const auto up_to = [&](double size) {
    Approximand approximand = odd_approximands(setting, spec.function, size, true)[0];
    if (odd) return approximand;
    approximand.stride = 1;
    approximand.lo = std::clamp(spec.lo, -size, 0.0);
    approximand.hi = std::clamp(spec.hi, 0.0, size);
    return approximand;
  };
  std::vector<ProgramForm> forms;
  if (odd ? extent(spec) <= reach : spec.lo >= -0.5 && spec.hi <= kReachOfLonePolynomial) {
    forms.push_back(make_form(setting, "a polynomial", {up_to(extent(spec))},
                              [](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                                return evaluate(builder, "p", polynomials[0], x);
                              }));
    return forms;
  }
  const bool comes_near = spec.lo < reach && spec.hi > -reach;
  Setting outer = setting;
  if (odd) outer.subject.hi = extent(spec);
  if (odd || spec.lo >= -reach) outer.subject.lo = std::max({reach, spec.lo, -spec.hi});
  if (!odd && spec.hi <= reach) outer.subject.hi = std::min(spec.hi, -reach);
  for (const ProgramForm& far : farther(outer)) {
    forms.push_back(make_form(
        setting, far.description + (comes_near ? ", a polynomial near 0" : ""),
        comes_near ? approximands_with(far, up_to(reach)) : far.approximands,
        [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
          Operand value = call_form(builder, far, polynomials, odd ? magnitude(x) : x);
          if (odd) value = with_sign_of(builder, spec, value, x);
          if (!comes_near) return value;
          return builder.select("value", builder.less("is_outer", constant(reach), magnitude(x)),
                                value, evaluate(builder, "s", polynomials.back(), x));
        }));
  }
  return forms;
}

std::vector<ProgramForm> erfc_forms(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  const double vanishes_at = setting.arithmetic == Type::f32 ? 10.125 : 27.25;
  const double most = std::min(extent(spec), vanishes_at);
  const double least = std::max({0.0, spec.lo, -spec.hi});
  std::vector<ProgramForm> forms;
  if (least >= most) return forms;
  const auto lowest = static_cast<double>(std::log2(std::erfc(static_cast<long double>(most))));
  for (const ProgramForm& exp2 :
       nested_forms(setting, "exp2", lowest - kSpareOctaves, 1 + kSpareOctaves)) {
    for (const bool divides : {false, true}) {
      forms.push_back(erfc_form(setting, exp2, least, most, divides));
    }
  }
  return forms;
}

std::vector<ProgramForm> power_of_two_forms(const Setting& setting) {
  constexpr int kProbes = 64;
  constexpr double kLeastOctaves = 8;
  const FunctionSpec& spec = setting.subject;
  const Expression function(spec.function);
  const double sign = function.precise(spec.lo).hi < 0 ? -1 : 1;
  std::vector<ProgramForm> forms;
  double lowest = INFINITY, highest = -INFINITY;
  for (int i = 0; i <= kProbes; ++i) {
    const double x = std::lerp(spec.lo, spec.hi, 1.0 * i / kProbes);
    const double octaves = std::log2(sign * function.precise(x).hi);
    if (!std::isfinite(octaves)) return forms;
    lowest = std::min(lowest, octaves);
    highest = std::max(highest, octaves);
  }
  if (highest - lowest < kLeastOctaves) return forms;

  const double centre = round_to(std::midpoint(spec.lo, spec.hi), spec.type);
  const Approximand exponent{
      fmt::format("log2({}*({}))", sign,
                  with_x_as(spec.function, fmt::format("x+({})", hex_text(centre)))),
      std::nextafter(spec.lo - centre, 0.0), std::nextafter(spec.hi - centre, 0.0)};
  for (const ProgramForm& exp2 :
       nested_forms(setting, "exp2", lowest - kSpareOctaves, highest + kSpareOctaves)) {
    forms.push_back(make_form(setting, fmt::format("exp2 ({}) of a polynomial", exp2.description),
                              approximands_with(exp2, exponent),
                              [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                                const Operand t =
                                    centre == 0 ? x : builder.add("t", x, constant(-centre));
                                const Operand q = evaluate(builder, "q", polynomials.back(), t);
                                const Operand size = call_form(builder, exp2, polynomials, q);
                                return sign > 0 ? size : -size;
                              }));
  }
  return forms;
}

}  // namespace polytrig::kernels
