#include "kernels/families/periodic.hpp"

#include <fmt/format.h>

#include <array>

namespace polytrig::kernels {
namespace {

bool uses_odd_polynomial(const FunctionSpec& spec, const Recipe& recipe) {
  return has_sine(spec) || recipe.folds_cosine || recipe.reduction.offset ||
         recipe.reduction.period == Period::quarter;
}

bool uses_even_polynomial(const FunctionSpec& spec, const Recipe& recipe) {
  return recipe.reduction.period == Period::quarter ||
         (has_cosine(spec) && !recipe.folds_cosine && !recipe.reduction.offset);
}

/// What the reduced angle is multiplied by. The coefficients for degrees would underflow a half.
double argument_scale(const Setting& setting) {
  return setting.arithmetic == Type::f16x2 && setting.subject.unit == Unit::degrees ? 0x1p-6 : 1;
}

/// The sine's slope at 0, as one or two parts.
std::vector<double> slope_parts(const Setting& setting) {
  std::vector<double> parts = radian_parts(setting.subject.unit, setting.arithmetic);
  for (double& part : parts) part /= argument_scale(setting);
  return parts;
}

double quarter_turn(const Setting& setting) {
  return round_to(turn_length(setting.subject.unit) / 4, setting.arithmetic);
}

/// The magnitudes that the polynomials' argument takes, in the function's unit.
std::array<double, 2> argument_interval(const Setting& setting, const Recipe& recipe) {
  const FunctionSpec& spec = setting.subject;
  const double hi = reduced_bound(recipe.reduction, spec.unit, setting.arithmetic, extent(spec));
  if (recipe.folds_cosine) {
    const double quarter = quarter_turn(setting);
    return {0, std::max(quarter, has_sine(spec) ? hi : hi - quarter)};
  }
  const bool unreduced = recipe.reduction.period == Period::none;
  return {unreduced ? std::max({0.0, spec.lo, -spec.hi}) : 0, hi};
}

std::vector<Approximand> approximands_for(const Setting& setting, const Recipe& recipe) {
  const Unit unit = setting.subject.unit;
  const bool compensated = recipe.scheme == Scheme::compensated;
  const double scale =
      compensated ? turn_length(Unit::radians) / turn_length(unit) : argument_scale(setting);
  std::string angle = compensated || unit == Unit::radians ? "x" : radians_expression(unit) + "*x";
  if (!compensated && scale != 1) angle += fmt::format("*{}", 1 / scale);

  const auto [lo, hi] = argument_interval(setting, recipe);
  Approximand even{.function = fmt::format("cos({})", angle),
                   .lo = lo * scale,
                   .hi = hi * scale,
                   .stride = 2,
                   .relative = setting.relative,
                   .type = setting.arithmetic};
  Approximand odd = even;
  odd.function = fmt::format("sin({})", angle);
  odd.first_power = 1;
  if (compensated) {
    odd.fixed = {1};
    odd.min_terms = 2;
    even.fixed = {1, -0.5};
    even.min_terms = 3;
  } else if (recipe.scheme != Scheme::free) {
    const std::vector<double> slope = slope_parts(setting);
    if (slope.size() > 1) odd.function += fmt::format("-{}*x", hex_text(slope[1]));
    odd.fixed = {slope[0]};
    even.fixed = {1};
  }

  std::vector<Approximand> approximands;
  if (uses_odd_polynomial(setting.subject, recipe)) approximands.push_back(odd);
  if (uses_even_polynomial(setting.subject, recipe)) approximands.push_back(even);
  return approximands;
}

/// The odd polynomial where its slope needs two parts: the larger one meets r in the last FMA.
Operand sine_with_split_slope(ProgramBuilder& builder, const Polynomial& odd, Operand r,
                              double slope_rest) {
  Operand rest = constant(slope_rest);
  if (odd.coefficients.size() > 1) {
    const Operand square = builder.mul("square", r, r);
    rest = builder.directed_fma("s", horner(builder, "s", odd, 1, square), square, rest);
  }
  return builder.directed_fma("s", r, constant(odd.coefficients[0]), builder.mul("s", rest, r));
}

/// r + r (r^2 p). Its last FMA reads two registers, which on Hopper makes a whole sine 6% faster
/// than with three. Adding +0 makes the bracket +0 at r = +-0, so that the sum keeps that sign.
Operand sine_with_unit_slope(ProgramBuilder& builder, const Polynomial& odd, Operand r) {
  if (odd.coefficients.size() == 1) return r;
  const Operand square = builder.mul("square", r, r);
  const Operand rest = builder.fma("s", horner(builder, "s", odd, 1, square), square, constant(0));
  return builder.directed_fma("s", r, rest, r);
}

/// sin(r - e) = sin r - e cos r and cos(r - e) = cos r + e sin r, with one rounding that matters.
std::array<Operand, 2> compensated_pair(ProgramBuilder& builder, const ReducedAngle& reduced,
                                        const Polynomial& odd, const Polynomial& even) {
  const Operand r = reduced.angle;
  const Operand excess = reduced.excess.value_or(constant(0));
  const Operand square = builder.mul("square", r, r);
  const Operand half = builder.mul("half_r", r, constant(-0.5));
  const Operand lead = builder.fma("lead", half, r, constant(1));

  const Operand others = horner(builder, "s", odd, 1, square);
  const Operand cube = builder.mul("cube", square, r);
  const Operand sine_rest = builder.fma("s", cube, -others, builder.mul("s", lead, excess));
  const Operand sine = builder.add("s", r, -sine_rest);

  Operand rest = builder.fma("rest", half, r, builder.add("rest", constant(1), -lead));
  rest = builder.fma("rest", r, excess, rest);
  const Operand fourth = builder.mul("fourth", square, square);
  rest = builder.fma("c", fourth, horner(builder, "c", even, 2, square), rest);
  return {sine, builder.add("c", lead, rest)};
}

/// Sine and cosine of the reduced angle. The builder drops whichever goes unused.
std::array<Operand, 2> polynomial_pair(ProgramBuilder& builder, const Setting& setting,
                                       const Recipe& recipe, Operand r, Operand signed_r,
                                       const std::vector<Polynomial>& polynomials) {
  const auto scaled = [&](Operand angle) {
    return builder.mul("scaled", angle, constant(argument_scale(setting)));
  };
  const auto sine_of = [&](Operand angle) {
    const Polynomial& odd = polynomials.front();
    if (recipe.scheme != Scheme::fixed_leading) return evaluate(builder, "s", odd, scaled(angle));
    if (setting.subject.unit == Unit::radians) return sine_with_unit_slope(builder, odd, angle);
    return sine_with_split_slope(builder, odd, scaled(angle), slope_parts(setting).at(1));
  };
  const Operand sine = uses_odd_polynomial(setting.subject, recipe) ? sine_of(signed_r) : r;
  if (recipe.folds_cosine) {
    return {sine, sine_of(builder.add("folded", constant(quarter_turn(setting)), -magnitude(r)))};
  }
  if (!uses_even_polynomial(setting.subject, recipe)) return {sine, sine};
  return {sine, evaluate(builder, "c", polynomials.back(), scaled(signed_r))};
}

std::array<Operand, 2> sfu_pair(ProgramBuilder& builder, Unit unit, Operand r) {
  const double radians = round_to(turn_length(Unit::radians) / turn_length(unit), builder.type());
  const Operand angle = builder.mul("radians", r, constant(radians));
  const Operand sine = builder.step("s", Operation::sfu_sin, angle);
  return {sine, builder.step("c", Operation::sfu_cos, angle)};
}

/// In quadrant n, (sin, cos) is (s, c), (c, -s), (-s, -c) or (-c, s).
std::vector<Operand> place_in_quadrant(ProgramBuilder& builder, const FunctionSpec& spec, Operand s,
                                       Operand c, Operand count) {
  builder.comment("Odd quadrants swap sine and cosine; the last two negate them.");
  if (result_count(spec) == 2) s = builder.step("s", Operation::negate_if_bit0, s, count);
  std::vector<Operand> results = {builder.step("pick", Operation::select_by_bit0, s, c, count)};
  if (result_count(spec) == 2) {
    results.push_back(builder.step("pick", Operation::select_by_bit0, c, s, count));
  }
  for (Operand& result : results) {
    result = builder.step("result", Operation::negate_if_bit1, result, count);
  }
  return results;
}

std::string describe(const Recipe& recipe) {
  constexpr std::array kForms = {"", ", fixed leading term", ", fixed leading term and a cube",
                                 ", compensated", ", SFU"};
  const bool shares_odd = recipe.folds_cosine || recipe.reduction.offset;
  return fmt::format("{}{}{}", describe(recipe.reduction), shares_odd ? ", cosine as a sine" : "",
                     kForms.at(static_cast<int>(recipe.scheme)));
}

}  // namespace

int count_bias(const FunctionSpec& spec, const Recipe& recipe) {
  return recipe.reduction.period == Period::quarter && !has_sine(spec) ? 1 : 0;
}

std::vector<Operand> evaluate_reduced(ProgramBuilder& builder, const Setting& setting,
                                      const Recipe& recipe, const ReducedAngle& reduced,
                                      const std::vector<Polynomial>& polynomials) {
  const FunctionSpec& spec = setting.subject;
  const auto with_sign = [&](std::string_view name, Operand value) {
    if (recipe.reduction.period != Period::half) return value;
    builder.comment("An odd number of half turns negates the result.");
    return builder.step(name, Operation::negate_if_bit0, value, reduced.count);
  };
  // Scheme::free ends in a product, which a compiler can fuse with the caller's sum, so the sign
  // goes on its argument. The other schemes apply the sign last, which gives fewer register-bank
  // conflicts in unrolled loops.
  const bool returns_odd = has_sine(spec) || recipe.reduction.offset;
  const bool sign_first = returns_odd && recipe.scheme == Scheme::free;
  const Operand signed_r = sign_first ? with_sign("r", reduced.angle) : reduced.angle;

  std::array<Operand, 2> pair;
  if (recipe.scheme == Scheme::sfu) {
    pair = sfu_pair(builder, spec.unit, signed_r);
  } else if (recipe.scheme == Scheme::compensated) {
    pair = compensated_pair(builder, reduced, polynomials.front(), polynomials.back());
  } else {
    pair = polynomial_pair(builder, setting, recipe, reduced.angle, signed_r, polynomials);
  }

  const auto [sine, cosine] = pair;
  if (recipe.reduction.period == Period::quarter) {
    return place_in_quadrant(builder, spec, sine, cosine, reduced.count);
  }
  std::vector<Operand> results;
  if (returns_odd) results.push_back(sign_first ? sine : with_sign("s", sine));
  if (has_cosine(spec) && !recipe.reduction.offset) results.push_back(with_sign("c", cosine));
  return results;
}

ProgramForm periodic_form(const Setting& setting, const Recipe& recipe) {
  ProgramForm form{.description = describe(recipe)};
  if (recipe.scheme != Scheme::sfu) form.approximands = approximands_for(setting, recipe);
  form.assemble = [setting, recipe](const std::vector<Polynomial>& polynomials) {
    const FunctionSpec& spec = setting.subject;
    ProgramBuilder builder(setting.arithmetic, setting.rounding);
    ReducedAngle reduced =
        reduce(builder, builder.input("x"), spec.unit, recipe.reduction, count_bias(spec, recipe));
    if (recipe.scheme == Scheme::compensated) reduced = to_radians(builder, reduced, spec.unit);
    return builder.finish(evaluate_reduced(builder, setting, recipe, reduced, polynomials));
  };
  return form;
}

}  // namespace polytrig::kernels
