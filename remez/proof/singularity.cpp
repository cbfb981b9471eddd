#include "remez/proof/singularity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "remez/expression/enclosure/series.hpp"

namespace polytrig::remez {
namespace {

/// A function in terms of others: everywhere, or where its argument approaches `at`.
struct Identity {
  std::string_view function, definition;
  std::optional<int> at{};
};

constexpr auto kIdentities = std::to_array<Identity>({
    {"tan", "sin(x)/cos(x)"},
    {"cot", "cos(x)/sin(x)"},
    {"sec", "1/cos(x)"},
    {"csc", "1/sin(x)"},
    {"sqrt", "x^0.5"},
    {"exp2", "exp(x*log(2))"},
    {"exp10", "exp(x*log(10))"},
    {"log2", "log(x)/log(2)"},
    {"log10", "log(x)/log(10)"},
    {"log1p", "log(1+x)"},
    {"atanh", "(log(1+x)-log(1-x))/2"},
    {"acos", "2*asin(sqrt((1-x)/2))", 1},
    {"acos", "pi-acos(-x)", -1},
    {"acos", "pi/2-asin(x)", 0},
    {"asin", "pi/2-acos(x)", 1},
    {"asin", "pi/2-acos(x)", -1},
    {"acosh", "2*asinh(sqrt((x-1)/2))", 1},
});

/// The value and all derivatives of these are whole numbers at 0.
constexpr auto kWholeAtZero = std::to_array<std::string_view>(
    {"asin", "atan", "sinh", "cosh", "tanh", "sech", "asinh", "expm1"});

/// These are monotonic, with finite limits at both infinities.
constexpr auto kLevellingOff =
    std::to_array<std::string_view>({"atan", "tanh", "sigmoid", "erf", "erfc"});

/// The poles of gamma down to this one are moved to 0, one step at a time.
constexpr int kLastGammaPole = -32;

/// exp(-u) is below (n / u)^n for every n, and so beats any likely pole.
constexpr int kDecayPower = 16;

/// The ball holds a whole number.
Constant whole_number_in(const Ball& ball) {
  const double size = std::round(double{largest_magnitude(ball)});
  const Ball whole = ball < 0 ? -size : size;
  return Constant(largest_magnitude(ball - whole) < 0.5 ? whole : ball);
}

bool is_whole(const Constant& number) {
  const std::optional<mpq_class> ratio = number.ratio();
  return ratio && ratio->get_den() == 1;
}

/// Whether an inverse sine, cosine or tangent is a multiple of pi / 4 or pi / 6 at this point.
bool gives_special_angle(std::string_view function, const Constant& point) {
  const Constant square = point * point;
  if (function == "atan")
    return square.ratio() == 1 || square.ratio() == 3 || (square * 3).ratio() == 1;
  return (function == "asin" || function == "acos") && is_whole(square * 4);
}

/// The derivative of this order at a point, given its ball. It has a closed form where one is
/// known, and otherwise a name.
Constant derivative_at(const Function& function, const Constant& point, long order,
                       const Ball& ball) {
  if (function.name == "exp") return point.exp();
  if (point.is_zero() && std::ranges::count(kWholeAtZero, function.name) != 0) {
    return whole_number_in(ball);
  }
  const Constant pi = Constant::pi();
  if (point.is_zero() && order > 0 && function.name.starts_with("erf")) {
    const Constant root = pi.power(mpq_class(1, 2));
    return whole_number_in(ball * root.ball()) * root.inverse();
  }
  if (order == 0 && gives_special_angle(function.name, point)) {
    return whole_number_in(ball * 12 / pi.ball()) * pi * mpq_class(1, 12);
  }
  const Constant half_turns = point * pi.inverse();
  if (function.behaviour == Behaviour::wave &&
      (is_whole(half_turns * 4) || is_whole(half_turns * 6))) {
    // Twice the sine or cosine of such an angle is the root of a whole number, or minus that.
    Constant square = whole_number_in(4 * ball * ball);
    if (square.is_zero()) return square;
    if (!holds_zero(ball)) return square.power(mpq_class(1, 2)) * mpq_class(ball < 0 ? -1 : 1, 2);
  }
  return Constant(ball, point.name_of(fmt::format("{}'{}", function.name, order)));
}

Ball values_of(const Function& function, const Ball& argument) {
  return call_series(function, Series(argument, 1))[0];
}

Expansion call_of_unbounded(const Function& function, const Expansion& y) {
  if (function.behaviour == Behaviour::wave) return y.term(Constant(hull(-1, 1)));
  const Ball values = y.scaled_values();
  if (holds_zero(values)) throw NoExpansion();
  if (function.name == "exp" && values < 0) {
    const Expansion ratio = y.term(Constant(kDecayPower / values), -y.order());
    return rational_power(ratio, kDecayPower) * y.term(Constant(hull(0, 1)));
  }
  if (std::ranges::count(kLevellingOff, function.name) == 0) throw NoExpansion();
  const Ball nearest = values * Ball::of(arb_pow, y.reach(), rational_ball(y.order()));
  const Real infinity = values < 0 ? -HUGE_VAL : HUGE_VAL;
  Real below, above;
  function.precise(below.get(), infinity.get(), MPFR_RNDD);
  function.precise(above.get(), infinity.get(), MPFR_RNDU);
  return y.term(Constant(hull(values_of(function, nearest), Ball(below, above))));
}

/// Taylor's formula about the limit of y, with Lagrange's remainder.
Expansion call_of_bounded(const Function& function, const Expansion& y) {
  const Constant centre = y.limit();
  const int count = y.is_flat() ? 1 : Expansion::kMaxTerms;
  const Ball arguments = hull(centre.ball(), y.values());
  const Series at_centre = call_series(function, Series::variable(centre.ball(), count));
  const Ball remainder =
      y.is_flat() ? 0 : call_series(function, Series::variable(arguments, count + 1))[count];
  if (at_centre.terms() < count || !is_finite(remainder)) {
    return y.term(Constant(values_of(function, arguments)));
  }
  std::vector<Constant> series;
  for (long k = 0, factorial = 1; k < count; factorial *= ++k) {
    const Ball derivative = at_centre[static_cast<int>(k)] * static_cast<double>(factorial);
    series.push_back(derivative_at(function, centre, k, derivative) * mpq_class(1, factorial));
  }
  series.emplace_back(remainder);
  return (y.order() == 0 ? y.without_leading() : y).substituted_in(series);
}

Expansion expand_definition(std::string_view definition, const Expansion& y) {
  Formula formula;
  const int node = parse(definition, formula);
  return expand(formula, node, y);
}

Expansion expand_call(const Function& function, const Expansion& y) {
  for (const Identity& identity : kIdentities) {
    if (identity.function != function.name) continue;
    if (identity.at && (y.order() < 0 || !(y.limit() + -*identity.at).is_zero())) continue;
    return expand_definition(identity.definition, y);
  }
  if (function.name == "gamma" && is_whole(y.limit()) && y.limit().ball() <= 0 &&
      kLastGammaPole <= y.limit().ball()) {
    return expand_definition("gamma(x+1)/x", y);
  }
  if (function.name == "abs") return absolute(y);
  if (function.name == "log") return logarithm(y);
  if (function.name == "cbrt" && !holds_zero(y.scaled_values())) {
    return rational_power(absolute(y), mpq_class(1, 3)) * y.term(y.scaled_values() < 0 ? -1 : 1);
  }
  return y.order() < 0 ? call_of_unbounded(function, y) : call_of_bounded(function, y);
}

Expansion expand_power(const Expansion& base, const Expansion& exponent) {
  if (exponent.is_flat()) {
    if (const auto ratio = exponent.limit().ratio()) return rational_power(base, *ratio);
  }
  // An irrational or varying exponent is split into a fraction and a positive rest.
  if (base.order() > 0 && exponent.order() == 0 && 0 < exponent.values() &&
      largest_magnitude(base.values()) < 1) {
    constexpr int kSteps = 64;
    const mpq_class fraction(std::floor(std::min(double{least_magnitude(exponent.values())}, 1e3) *
                                        kSteps * (1 - 0x1p-40)) /
                             kSteps);
    return rational_power(absolute(base), fraction) * base.term(Constant(hull(-1, 1)));
  }
  return expand_call(*find_function("exp"), exponent * logarithm(base));
}

Expansion expand_extreme(Op op, const Expansion& left, const Expansion& right) {
  const Ball difference = (left - right).scaled_values();
  if (holds_zero(difference)) return left.term(Constant(hull(left.values(), right.values())));
  return (difference < 0) == (op == Op::min) ? left : right;
}

Expansion expand_node(const Node& node, const Expansion& left, const Expansion& right) {
  switch (node.op) {
    case Op::x:
      return left;
    case Op::number:
      return left.term(Constant::of_literal(node.literal));
    case Op::pi:
      return left.term(Constant::pi());
    case Op::negate:
      return left * left.term(-1);
    case Op::call:
      return expand_call(*node.function, left);
    case Op::add:
      return left + right;
    case Op::subtract:
      return left - right;
    case Op::multiply:
      return left * right;
    case Op::divide:
      return left * rational_power(right, -1);
    case Op::power:
      return expand_power(left, right);
    case Op::min:
    case Op::max:
      return expand_extreme(node.op, left, right);
  }
  throw NoExpansion();
}

/// The fraction of [lo, hi] with the least denominator, by continued fractions.
mpq_class simplest_fraction(const mpq_class& lo, const mpq_class& hi) {
  if (lo <= 0 && hi >= 0) return 0;
  if (hi < 0) return -simplest_fraction(-hi, -lo);
  const mpz_class whole = hi.get_num() / hi.get_den();
  if (whole >= lo) return whole;
  return whole + 1 / simplest_fraction(1 / (hi - whole), 1 / (lo - whole));
}

mpq_class simplest_fraction(const Real& lo, const Real& hi) {
  mpq_class exact_lo, exact_hi;
  mpfr_get_q(exact_lo.get_mpq_t(), lo.get());
  mpfr_get_q(exact_hi.get_mpq_t(), hi.get());
  return simplest_fraction(exact_lo, exact_hi);
}

}  // namespace

Expansion expand(const Formula& formula, int node, const Expansion& x) {
  std::vector<bool> needed(node + 1);
  needed[node] = true;
  for (int index = node; index >= 0; --index) {
    for (const int operand : {formula.nodes[index].left, formula.nodes[index].right}) {
      if (needed[index] && operand >= 0) needed[operand] = true;
    }
  }
  std::map<int, Expansion> expansions = {{-1, x}};
  for (int index = 0; index <= node; ++index) {
    if (!needed[index]) continue;
    const Node& each = formula.nodes[index];
    expansions.emplace(index,
                       expand_node(each, expansions.at(each.left), expansions.at(each.right)));
  }
  return expansions.at(node);
}

Constant constant_of(const Formula& formula, int node) {
  try {
    return expand(formula, node, Expansion(1, 0)).limit();
  } catch (const NoExpansion&) {
    return Constant(Series()[0]);
  }
}

std::vector<Constant> likely_singular_points(const Formula& formula, const Real& lo,
                                             const Real& hi) {
  std::vector<Constant> points;
  const Ball cell(lo, hi);
  for (const Node& node : formula.nodes) {
    if (!node.varies || (node.op != Op::add && node.op != Op::subtract)) continue;
    for (const int operand : {node.left, node.right}) {
      if (formula.nodes[operand].varies || formula.nodes[operand].op == Op::number) continue;
      const Constant point = constant_of(formula, operand) * (node.op == Op::add ? -1 : 1);
      if (points.empty() && point.is_exact() && !point.ratio() && holds_zero(point.ball() - cell)) {
        points.push_back(point);
      }
    }
  }
  const Real pi = Real::of(mpfr_const_pi);
  const mpq_class fraction = simplest_fraction(lo, hi), of_pi = simplest_fraction(lo / pi, hi / pi);
  points.emplace_back(fraction);
  if (of_pi.get_den() <= fraction.get_den() && of_pi != 0) points.push_back(Constant::pi() * of_pi);
  return points;
}

}  // namespace polytrig::remez
