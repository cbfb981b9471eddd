#include "kernels/families/direct.hpp"

#include <fmt/format.h>

#include <numeric>
#include <optional>

#include "kernels/families/elementary.hpp"
#include "polytrig/expression.hpp"
#include "remez/expression/formula.hpp"
#include "remez/expression/tokens.hpp"
#include "remez/proof/bounds.hpp"

namespace polytrig::kernels {
namespace {

/// The polynomial's variable is (x - centre) * scale. Scaling by a power of two is exact, and keeps
/// high coefficients within the type's range.
struct Origin {
  double centre = 0;
  double scale = 1;

  bool operator==(const Origin&) const = default;
};

/// A polynomial, plus a constant that is added last.
struct Expansion {
  Approximand approximand;
  double constant = 0;
};

/// The number of the type that is nearest to a root, if the range seems to have just one.
std::optional<double> only_root(const Expression& function, const FunctionSpec& spec) {
  constexpr int kCells = 256;
  std::vector<std::array<double, 2>> brackets;
  double left = spec.lo;
  for (int i = 0; i <= kCells; ++i) {
    const double t = static_cast<double>(i) / kCells;
    const double right = round_to(spec.lo * (1 - t) + spec.hi * t, spec.type);
    const double value = function.precise(right).hi;
    if (value == 0 && (i == 0 || right != left)) brackets.push_back({right, right});
    if (value * function.precise(left).hi < 0) brackets.push_back({left, right});
    left = right;
  }
  if (brackets.size() != 1) return std::nullopt;

  const auto value_at_ordinal = [&](std::int64_t at) {
    return function.precise(value_at(at, spec.type)).hi;
  };
  std::int64_t low = ordinal_of(brackets[0][0], spec.type);
  std::int64_t high = ordinal_of(brackets[0][1], spec.type);
  const bool rising = value_at_ordinal(low) < 0;
  while (low + 1 < high) {
    const std::int64_t middle = std::midpoint(low, high);
    ((value_at_ordinal(middle) < 0) == rising ? low : high) = middle;
  }
  const bool low_is_nearer = std::abs(value_at_ordinal(low)) < std::abs(value_at_ordinal(high));
  return value_at(low_is_nearer ? low : high, spec.type);
}

std::vector<Origin> origins_for(const Setting& setting, const std::vector<std::string>& formulas) {
  const FunctionSpec& spec = setting.subject;
  std::vector<double> centres = {0, round_to(std::midpoint(spec.lo, spec.hi), spec.type)};
  if (setting.relative && formulas.size() == 1) {
    if (const auto root = only_root(Expression(formulas[0]), spec)) {
      centres.push_back(*root);
    }
  }
  centres.insert(centres.end(), setting.exact.begin(), setting.exact.end());
  std::vector<Origin> origins;
  for (const double centre : centres) {
    const int limit = -traits(setting.arithmetic).min_exponent;
    const int exponent = std::ilogb(std::max(spec.hi - centre, centre - spec.lo));
    const double scale = std::ldexp(1.0, std::clamp(-exponent, -limit, limit));
    for (const Origin origin : {Origin{centre, 1}, Origin{centre, scale}}) {
      const bool fits = std::abs(centre * origin.scale) <= largest_finite(setting.arithmetic);
      if (fits && std::ranges::count(origins, origin) == 0) origins.push_back(origin);
    }
  }
  return origins;
}

/// Whether f(t) - f(0) = sign * (f(-t) - f(0)) for |t| <= reach, but for the rounding of the
/// centre. A few probes refute most cases. The rest follow from the expression's form, or are
/// proved.
bool is_symmetric(const Setting& setting, const std::string& formula, double reach, int sign) {
  constexpr int kProbes = 16;
  constexpr double kProbedMismatch = 1e-3, kProvedMismatch = 2e-3;
  const Expression function(formula);
  const double middle = function.precise(0).hi;
  const bool is_fitted_to_budget = !is_named(setting.subject) && !setting.degree;
  double size = 0;
  double mismatch = 0;
  for (int i = 1; i <= kProbes; ++i) {
    const double right = function.precise(reach * i / kProbes).hi - middle;
    const double left = function.precise(-reach * i / kProbes).hi - middle;
    if (!std::isfinite(right) || !std::isfinite(left)) return false;
    // On a long range, softplus looks odd about the middle, but for an end that no budget forgives.
    const double least = std::min(std::abs(left + middle), std::abs(right + middle));
    const double allowed = 4 * setting.tolerance * (setting.relative ? least : 1);
    const double rounding = 0x1p-48 * (std::abs(middle) + std::abs(right));
    if (is_fitted_to_budget && std::abs(right - sign * left) > allowed + rounding) return false;
    size = std::max(size, std::abs(right));
    mismatch = std::max(mismatch, std::abs(right - sign * left));
  }
  if (mismatch > kProbedMismatch * size) return false;

  remez::Formula parsed;
  const remez::Parity parity = remez::parity_of(parsed, remez::parse(formula, parsed));
  if (parity == (sign > 0 ? remez::Parity::even : remez::Parity::odd)) return true;
  const std::string difference = fmt::format("({0})-({2})-({3})*(({1})-({2}))", formula,
                                             with_x_as(formula, "-x"), hex_text(middle), sign);
  return difference.size() <= remez::kMaxExpressionBytes &&
         remez::Bounds(difference).stays_within(0, reach, kProvedMismatch * size);
}

/// The same problem in odd or even powers, on the longer side of 0.
Approximand on_one_side(Approximand approximand) {
  approximand.stride = 2;
  if (approximand.hi >= -approximand.lo) {
    approximand.lo = std::max(approximand.lo, 0.0);
  } else {
    approximand.hi = std::min(approximand.hi, 0.0);
  }
  return approximand;
}

/// The problem for f(t) - f(0), from its first power that does not vanish. Near a root, only this
/// keeps the relative error small.
std::optional<Expansion> anchored(const Approximand& plain, const Expression& function) {
  const double at_zero = function.precise(0).hi;
  if (!(std::abs(at_zero) <= largest_finite(plain.type))) return std::nullopt;
  Expansion expansion{plain, round_to(at_zero, plain.type)};
  Approximand& rest = expansion.approximand;
  if (at_zero != 0) {
    rest.function = fmt::format("({})-({})", plain.function, with_x_as(plain.function, "0"));
  }
  const Expression difference(rest.function);
  const double step = 0x1p-30 * (plain.hi >= -plain.lo ? plain.hi : plain.lo);
  const double near = difference.precise(step).hi;
  const double order = std::round(std::log2(difference.precise(2 * step).hi / near));
  if (!(order >= 1 && order <= 8)) return std::nullopt;
  rest.first_power = static_cast<int>(order);
  if (at_zero == 0 && std::abs(near / step - 1) < 0x1p-20) rest.fixed = {1};
  return expansion;
}

std::vector<Expansion> expansions_of(const std::string& formula, const Origin& origin,
                                     const Setting& setting) {
  // The ends move inward by a double's last bit, so that rounding cannot take them past a branch.
  const auto end = [&](double x, double inward) {
    const double t = (x - origin.centre) * origin.scale;
    return origin.centre == 0 || t == 0 ? t : std::nextafter(t, inward);
  };
  const std::string x = fmt::format("x/{}+({})", hex_text(origin.scale), hex_text(origin.centre));
  Approximand plain{.function = origin == Origin{} ? formula : with_x_as(formula, x),
                    .lo = end(setting.subject.lo, INFINITY),
                    .hi = end(setting.subject.hi, -INFINITY),
                    .relative = setting.relative,
                    .type = setting.arithmetic};
  const Expression function(plain.function);
  const double reach = std::max(plain.hi, -plain.lo);

  std::vector<Expansion> expansions = {{plain}};
  if (is_symmetric(setting, plain.function, reach, 1)) expansions = {{on_one_side(plain)}, {plain}};
  // A constant term that is fixed makes the result at the centre exact.
  if (std::ranges::count(setting.exact, origin.centre) > 0) {
    for (Expansion pinned : std::vector(expansions)) {
      pinned.approximand.fixed = {round_to(function.precise(0).hi, setting.subject.type)};
      expansions.push_back(pinned);
    }
  }
  if (std::optional<Expansion> rest = anchored(plain, function)) {
    const bool odd = rest->approximand.first_power % 2 == 1;
    const bool symmetric = is_symmetric(setting, plain.function, reach, odd ? -1 : 1);
    if (symmetric) rest->approximand = on_one_side(rest->approximand);
    if (!rest->approximand.fixed.empty()) expansions.push_back(*rest);
    rest->approximand.fixed.clear();
    if (symmetric || setting.relative) expansions.push_back(*rest);
  }
  return expansions;
}

Operand evaluate_with_constant(ProgramBuilder& builder, const Polynomial& polynomial, Operand t,
                               double addend) {
  if (addend == 0) return evaluate(builder, "p", polynomial, t);
  Polynomial quotient = polynomial;
  --quotient.approximand.first_power;
  return builder.directed_fma("p", evaluate(builder, "p", quotient, t), t, constant(addend));
}

ProgramForm direct_form(const Setting& setting, const Origin& origin,
                        const std::vector<Expansion>& expansions) {
  ProgramForm form{.description =
                       origin.centre == 0
                           ? "no reduction"
                           : "about " + decimal_text(origin.centre, setting.subject.type)};
  for (const Expansion& expansion : expansions) form.approximands.push_back(expansion.approximand);
  if (origin.scale != 1) form.description += ", scaled";
  if (!form.approximands[0].fixed.empty()) form.description += ", fixed leading term";

  form.assemble = [=](const std::vector<Polynomial>& polynomials) {
    ProgramBuilder builder(setting.arithmetic, setting.rounding);
    const Operand x = builder.input("x");
    const Operand scale = constant(origin.scale);
    const Operand t = origin.centre == 0
                          ? builder.mul("t", x, scale)
                          : builder.fma("t", x, scale, constant(-origin.centre * origin.scale));
    std::vector<Operand> results;
    for (std::size_t i = 0; i < polynomials.size(); ++i) {
      results.push_back(evaluate_with_constant(builder, polynomials[i], t, expansions[i].constant));
    }
    return builder.finish(results);
  };
  return form;
}

ProgramForm rational_form(const Setting& setting, double centre, const Expansion& expansion) {
  const Division division = likeliest_division(setting);
  const std::string place =
      centre == 0 ? "no reduction" : "about " + decimal_text(centre, setting.subject.type);
  return make_form(setting, place + describe(division), {as_rational(expansion.approximand)},
                   [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                     const Operand t = centre == 0 ? x : builder.add("t", x, constant(-centre));
                     const Operand ratio = evaluate_quotient(builder, polynomials[0], t, division);
                     if (expansion.constant == 0) return ratio;
                     return builder.fused_add("sum", ratio, constant(expansion.constant));
                   });
}

}  // namespace

std::vector<ProgramForm> rational_forms(const Setting& setting) {
  const std::vector<std::string> formulas = formulas_of(setting.subject);
  const double middle =
      round_to(std::midpoint(setting.subject.lo, setting.subject.hi), setting.subject.type);
  const bool comes_near_zero =
      std::max(setting.subject.lo, -setting.subject.hi) <= 0x1p-12 * extent(setting.subject);
  std::vector<ProgramForm> forms;
  for (const Origin& origin : origins_for(setting, formulas)) {
    // About 0, a rational keeps the detail near an end at 0, which its poles crowd toward.
    const bool is_needless = origin.centre != 0 && origin.centre == middle && comes_near_zero;
    if (origin.scale != 1 || is_needless) continue;
    std::vector<Expansion> expansions = expansions_of(formulas[0], origin, setting);
    const auto is_plain = [](const Expansion& each) { return each.approximand.stride == 1; };
    if (!std::ranges::all_of(expansions, is_plain)) std::erase_if(expansions, is_plain);
    for (const Expansion& expansion : expansions) {
      if (!expansion.approximand.fixed.empty()) continue;
      forms.push_back(rational_form(setting, origin.centre, expansion));
    }
  }
  return forms;
}

std::vector<ProgramForm> direct_forms(const Setting& setting) {
  const std::vector<std::string> formulas = formulas_of(setting.subject);
  std::vector<ProgramForm> forms;
  for (const Origin& origin : origins_for(setting, formulas)) {
    for (const Expansion& first : expansions_of(formulas[0], origin, setting)) {
      if (formulas.size() == 1) {
        forms.push_back(direct_form(setting, origin, {first}));
        continue;
      }
      for (const Expansion& second : expansions_of(formulas[1], origin, setting)) {
        forms.push_back(direct_form(setting, origin, {first, second}));
      }
    }
  }
  return forms;
}

}  // namespace polytrig::kernels
