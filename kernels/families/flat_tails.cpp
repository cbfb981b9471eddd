#include "kernels/families/flat_tails.hpp"

#include <fmt/format.h>

#include "kernels/families/elementary.hpp"
#include "polytrig/expression.hpp"

namespace polytrig::kernels {
namespace {

/// Probes only suggest forms, which the checks then judge. They look no farther than this.
constexpr double kFarthestProbe = 64;
constexpr int kTailProbes = 256;

/// The function on one side of 0, in terms of a = |x|: slope * a + rest(a).
struct Side {
  std::string rest;
  double slope = 0;
  double lo = 0, hi = 0;       ///< Where the rest needs a polynomial.
  std::optional<double> flat;  ///< The rest beyond that, unless the range ends there.
};

/// A round number near `value` if there is one, so that an asymptote such as 1 or x is met exactly.
double snapped(double value, double tolerance, Type type) {
  const double round = std::round(value * 256) / 256 + 0.0;
  return std::abs(value - round) <= tolerance ? round : round_to(value, type);
}

Side side_of(const std::string& formula, double lo, double hi, const Setting& setting) {
  const Expression function(formula);
  const double tolerance = setting.tolerance, end = std::min(hi, lo + kFarthestProbe);
  const auto at = [&](double a) { return function.precise(a).hi; };
  const double before = std::lerp(lo, end, 0.875);
  const double slope =
      snapped((at(end) - at(before)) / (end - before), tolerance / 16, setting.arithmetic);
  const double flat = snapped(at(end) - slope * end, tolerance / 4, setting.arithmetic);
  double start = end;
  for (int i = kTailProbes - 1; i > 0; --i) {
    const double a = round_to(std::lerp(lo, end, 1.0 * i / kTailProbes), Type::f32);
    if (!(std::abs(at(a) - slope * a - flat) <= 0.875 * tolerance)) break;
    start = a;
  }
  if (start >= before) return {.rest = formula, .lo = lo, .hi = hi};
  return {slope == 0 ? formula : fmt::format("({})-({})*x", formula, hex_text(slope)), slope, lo,
          start, flat};
}

/// Whether left(a) - centre seems to be sign * (right(a) - centre).
bool seem_mirrored(const Side& left, const Side& right, double centre, int sign, double tolerance) {
  const Expression of_left(left.rest), of_right(right.rest);
  for (int i = 1; i <= 16; ++i) {
    const double a = std::max(left.hi, right.hi) * i / 16;
    const double gap = of_left.precise(a).hi - centre - sign * (of_right.precise(a).hi - centre);
    if (!(std::abs(gap) <= tolerance / 16)) return false;
  }
  return true;
}

Operand rest_on_side(ProgramBuilder& builder, const Side& side, const Polynomial& polynomial,
                     Operand x, Division division = Division::ieee) {
  const Operand p = evaluate_quotient(builder, polynomial, magnitude(x), division);
  if (!side.flat) return p;
  const Operand flat = builder.less("flat", constant(side.hi), magnitude(x));
  return builder.select("rest", flat, constant(*side.flat), p);
}

/// Adds left * |x| for negative x, or right * x for positive.
Operand plus_asymptotes(ProgramBuilder& builder, Operand value, Operand x, double left,
                        double right) {
  const auto add = [&](Operand term, double factor) {
    if (factor == 0) return;
    value = builder.fused_add("sum", builder.mul("line", term, constant(factor)), value);
  };
  if (left == 0 && right != 0) {
    add(at_least(builder, "ramp", x, constant(0)), right);
  } else {
    add(magnitude(x), round_to((right + left) / 2, builder.type()));
    add(x, round_to((right - left) / 2, builder.type()));
  }
  return value;
}

/// One polynomial for both sides, whose rests are mirror images: even, or odd about `centre`.
void add_mirrored_forms(const Setting& setting, const Side& left, const Side& right, bool odd,
                        double centre, std::vector<ProgramForm>& forms) {
  const bool on_left = left.flat && !right.flat;
  Side side = on_left ? left : right;
  if (odd && centre != 0) {
    side.rest = fmt::format("({})-({})", side.rest, with_x_as(side.rest, "0"));
    if (side.flat) side.flat = round_to(*side.flat - centre, setting.arithmetic);
  }
  const bool smooth = left.slope == -right.slope;
  for (const auto& [stride, rational] : {std::pair(1, false), {2, false}, {smooth ? 2 : 1, true}}) {
    if (stride == 2 && !smooth) continue;
    const Division division = rational ? likeliest_division(setting) : Division::ieee;
    const Approximand approximand{.function = side.rest,
                                  .hi = side.hi,
                                  .first_power = odd ? 1 : 0,
                                  .stride = stride,
                                  .relative = setting.relative};
    const std::string description =
        fmt::format("{}{}{}", stride == 1 ? "in |x|, " : "",
                    side.flat ? "flat tails" : "plus a line", describe(division));
    forms.push_back(
        make_form(setting, description, {rational ? as_rational(approximand) : approximand},
                  [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                    Operand rest = rest_on_side(builder, side, polynomials[0], x, division);
                    if (odd)
                      rest = builder.step("rest", Operation::times_sign, on_left ? -rest : rest, x);
                    if (odd && centre != 0)
                      rest = builder.fused_add("rest", rest, constant(centre));
                    return plus_asymptotes(builder, rest, x, left.slope, right.slope);
                  }));
  }
}

/// An activation such as SiLU is a line plus an even function, on any range.
void add_even_forms_with_line(const Setting& setting, const std::string& formula,
                              std::vector<ProgramForm>& forms) {
  const FunctionSpec& spec = setting.subject;
  const Expression function(formula);
  const double end = extent(spec);
  const double slope = snapped((function.precise(end).hi - function.precise(-end).hi) / (2 * end),
                               0x1p-30, setting.arithmetic);
  if (setting.relative || end > kFarthestProbe || slope == 0 || !std::isfinite(slope)) return;
  const std::string rest = fmt::format("({})-({})*x", formula, hex_text(slope));
  const Side left{with_x_as(rest, "-x"), -slope, 0, end}, right{rest, slope, 0, end};
  if (seem_mirrored(left, right, 0, 1, setting.tolerance)) {
    add_mirrored_forms(setting, left, right, false, 0, forms);
  }
}

Approximand approximand_of(const Side& side) { return {side.rest, side.lo, side.hi}; }

}  // namespace

std::vector<ProgramForm> flat_tail_forms(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  const std::string formula = formulas_of(spec)[0], mirrored = with_x_as(formula, "-x");
  std::vector<ProgramForm> forms;
  if (spec.lo >= 0 || spec.hi <= 0) {
    const Side side = spec.lo >= 0 ? side_of(formula, spec.lo, spec.hi, setting)
                                   : side_of(mirrored, 0 - spec.hi, -spec.lo, setting);
    if (!side.flat || setting.relative) return forms;
    return {make_form(setting, "flat tail", {approximand_of(side)},
                      [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                        const Operand rest = rest_on_side(builder, side, polynomials[0], x);
                        return plus_asymptotes(builder, rest, x, side.slope, side.slope);
                      })};
  }

  if (!is_named(spec)) add_even_forms_with_line(setting, formula, forms);
  const Side left = side_of(mirrored, 0, -spec.lo, setting);
  const Side right = side_of(formula, 0, spec.hi, setting);
  const double centre = round_to(Expression(formula).precise(0).hi, setting.arithmetic);
  if ((!left.flat && !right.flat) || !std::isfinite(centre)) return forms;
  const bool plain = centre == 0 && left.slope == 0 && right.slope == 0;
  if (seem_mirrored(left, right, centre, -1, setting.tolerance) && (plain || !setting.relative)) {
    add_mirrored_forms(setting, left, right, true, centre, forms);
  } else if (setting.relative) {
    return forms;
  } else if (seem_mirrored(left, right, centre, 1, setting.tolerance)) {
    add_mirrored_forms(setting, left, right, false, centre, forms);
  } else {
    forms.push_back(make_form(
        setting, "each side, flat tails", {approximand_of(left), approximand_of(right)},
        [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
          const Operand on_left = rest_on_side(builder, left, polynomials[0], x);
          const Operand on_right = rest_on_side(builder, right, polynomials[1], x);
          const Operand rest =
              builder.select("rest", builder.less("left", x, constant(0)), on_left, on_right);
          return plus_asymptotes(builder, rest, x, left.slope, right.slope);
        }));
  }
  return forms;
}

}  // namespace polytrig::kernels
