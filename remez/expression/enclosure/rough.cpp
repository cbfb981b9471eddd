#include "remez/expression/enclosure/rough.hpp"

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <numbers>

namespace polytrig::remez {
namespace {

/// Covers the rounding error of any one operation, relatively.
constexpr double kRoughSlack = 0x1p-48;

/// Encloses the results of an operation at its extreme points. A 0 counts as exact.
RoughEnclosure spanning(std::initializer_list<double> values, bool may_rise, bool may_fall) {
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return {};
  const auto [lo, hi] = std::minmax(values);
  return {lo - std::abs(lo) * kRoughSlack, hi + std::abs(hi) * kRoughSlack, may_rise, may_fall};
}

RoughEnclosure negated(const RoughEnclosure& a) { return {-a.hi, -a.lo, a.may_fall, a.may_rise}; }

RoughEnclosure rough_product(const RoughEnclosure& a, const RoughEnclosure& b) {
  const auto lifts = [](const RoughEnclosure& factor, const RoughEnclosure& other) {
    return (factor.may_rise && other.hi > 0) || (factor.may_fall && other.lo < 0);
  };
  const auto largest = [](const RoughEnclosure& y) { return std::max(-y.lo, y.hi); };
  if (largest(a) * largest(b) < std::numeric_limits<double>::min()) return {};  // It underflows.
  return spanning({a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi}, lifts(a, b) || lifts(b, a),
                  lifts(negated(a), b) || lifts(negated(b), a));
}

/// A function of `y` that is monotonic, but for at most one turning point at `turn`.
template <class Callable>
RoughEnclosure composed(const Callable& function, const RoughEnclosure& y, double turn = NAN) {
  if (!std::isfinite(y.lo) || !std::isfinite(y.hi)) return {};
  const double first = function(y.lo), last = function(y.hi);
  const bool varies = y.may_rise || y.may_fall;
  if (y.lo < turn && turn < y.hi) return spanning({first, last, function(turn)}, varies, varies);
  const bool rises = last - first > std::abs(first) * kRoughSlack;
  const bool falls = first - last > std::abs(first) * kRoughSlack;
  return spanning({first, last}, (y.may_rise && !falls) || (y.may_fall && !rises),
                  (y.may_rise && !rises) || (y.may_fall && !falls));
}

/// A periodic function has its zeros, turning points and poles at multiples of pi / 2.
RoughEnclosure rough_periodic(const Function& function, const RoughEnclosure& y) {
  constexpr double kQuarterTurn = std::numbers::pi / 2, kLargestAngle = 1e9;
  if (!(y.hi - y.lo < 3) || std::abs(y.lo) > kLargestAngle) return {};
  double turn = NAN;
  const auto first = static_cast<long>(std::ceil(y.lo / kQuarterTurn));
  for (long k = first; k * kQuarterTurn <= y.hi; ++k) {
    if (std::abs(function.in_double(k * kQuarterTurn)) < 0.5) continue;
    if (function.behaviour == Behaviour::tangent) return {};
    turn = k * kQuarterTurn;
  }
  return composed(function.in_double, y, turn);
}

RoughEnclosure rough_call(const Function& function, const RoughEnclosure& y) {
  constexpr double kMinimumOfGamma = 1.4616321449683623;
  if (function.behaviour == Behaviour::wave || function.behaviour == Behaviour::tangent) {
    return rough_periodic(function, y);
  }
  if (function.behaviour == Behaviour::gamma) {
    return y.lo > 0 ? composed(function.in_double, y, kMinimumOfGamma) : RoughEnclosure();
  }
  return composed(function.in_double, y, function.parity == Parity::even ? 0 : NAN);
}

RoughEnclosure rough_power(const RoughEnclosure& base, const RoughEnclosure& exponent) {
  if (exponent.lo == exponent.hi) {
    if (exponent.lo < 0 && base.lo <= 0 && base.hi >= 0) return {};
    const bool odd = std::abs(std::fmod(exponent.lo, 2)) == 1;
    return composed([&](double y) { return std::pow(y, exponent.lo); }, base, odd ? NAN : 0);
  }
  const RoughEnclosure logarithm = composed([](double y) { return std::log(y); }, base);
  return composed([](double y) { return std::exp(y); }, rough_product(exponent, logarithm));
}

RoughEnclosure rough_maximum(const RoughEnclosure& a, const RoughEnclosure& b) {
  return spanning({std::max(a.lo, b.lo), std::max(a.hi, b.hi)}, a.may_rise || b.may_rise,
                  a.may_fall || b.may_fall);
}

RoughEnclosure rough_number(const std::string& literal) {
  const Precision precision(std::numeric_limits<double>::digits);
  Real value;
  const bool exact = mpfr_strtofr(value.get(), literal.c_str(), nullptr, 0, MPFR_RNDN) == 0;
  const double nearest{value};
  if (value != nearest) return {};
  return exact ? RoughEnclosure{nearest, nearest, false, false} : spanning({nearest}, false, false);
}

RoughEnclosure rough_node(const Node& node, const RoughEnclosure& left,
                          const RoughEnclosure& right) {
  switch (node.op) {
    case Op::x:
      return left;
    case Op::number:
      return rough_number(node.literal);
    case Op::pi:
      return spanning({std::numbers::pi}, false, false);
    case Op::negate:
      return negated(left);
    case Op::call:
      return rough_call(*node.function, left);
    case Op::add:
      return left - negated(right);
    case Op::subtract:
      return left - right;
    case Op::multiply:
      return rough_product(left, right);
    case Op::divide:
      return rough_product(left, rough_power(right, {-1, -1}));
    case Op::power:
      return rough_power(left, right);
    case Op::min:
      return negated(rough_maximum(negated(left), negated(right)));
    case Op::max:
      return rough_maximum(left, right);
  }
  return {};
}

}  // namespace

RoughEnclosure operator-(const RoughEnclosure& a, const RoughEnclosure& b) {
  return spanning({a.lo - b.hi, a.hi - b.lo}, a.may_rise || b.may_fall, a.may_fall || b.may_rise);
}

std::vector<RoughEnclosure> enclose_roughly(const Formula& formula, int last_node, const Real& lo,
                                            const Real& hi) {
  const RoughEnclosure x{mpfr_get_d(lo.get(), MPFR_RNDD), mpfr_get_d(hi.get(), MPFR_RNDU), true,
                         false};
  std::vector<RoughEnclosure> nodes;
  const auto operand = [&](int index) { return index < 0 ? x : nodes[index]; };
  for (int index = 0; index <= last_node; ++index) {
    const Node& node = formula.nodes[index];
    nodes.push_back(rough_node(node, operand(node.left), operand(node.right)));
  }
  return nodes;
}

}  // namespace polytrig::remez
