// A limit is found numerically. The formula is evaluated at three probes that approach the point,
// and the differences between their values show whether it converges or grows without bound.
#include "remez/expression/limit.hpp"

#include <algorithm>
#include <cmath>

namespace polytrig::remez {
namespace {

/// The nearest probe is 2^16 ulps away, far more than the rounding error of the point itself.
constexpr int kClearanceBits = 16;

/// To count as converging, the differences between probes must shrink by this factor. Those of a
/// logarithm stay the same.
constexpr int kConvergenceFactor = 16;
constexpr double kSteadyShare = 0.9, kEqualStepShare = 1e-6;

constexpr int kCloseProbeBits = 1024;

Real nearest_offset(const Real& x) { return ldexp(abs(x), kClearanceBits - Precision::bits()); }

struct Approach {
  Limit limit;
  Real uncertainty;
};

/// A node's values at three distances that differ by huge factors, the nearest first.
struct Probes {
  std::array<Real, 3> values;
  double log2_error = -HUGE_VAL;
};

/// The limit that the probes approach. An unbounded one has an infinite value of the right sign.
Approach extrapolate(const Probes& probes, long step_bits) {
  const auto& [near, middle, far] = probes.values;
  const Real near_change = abs(near - middle);
  const Real far_change = abs(middle - far);
  const Real noise =
      std::isfinite(probes.log2_error) ? power_of_two(probes.log2_error + kLostBits) : 0;
  if (is_finite(near) && near_change <= std::max(noise, far_change / kConvergenceFactor)) {
    // A value that is far smaller than its last change is on its way to 0.
    const bool vanishes = abs(near) * (kConvergenceFactor - 1) <= near_change;
    const Real extrapolated = near - (middle - near) / (power_of_two(step_bits) - 1);
    return {{Limit::Kind::finite, vanishes ? 0 : extrapolated}, near_change + noise};
  }
  const bool grows = mpfr_inf_p(near.get()) ||
                     (abs(near) > abs(middle) && near_change > far_change * kSteadyShare);
  if (grows) return {{Limit::Kind::unbounded, sign(near) * HUGE_VAL}};
  // A logarithm takes equal steps, also while a larger term of the other sign still outweighs it.
  if (abs(near - 2 * middle + far) < near_change * kEqualStepShare) {
    return {{Limit::Kind::unbounded, sign(near - middle) * HUGE_VAL}};
  }
  return {{Limit::Kind::undefined, NAN}};
}

/// Whether `node` inherits an infinity from one of its parts. In 1 + 1e-300 / x the probes of the
/// sum look constant, but those of the quotient grow, and only a factor of 0 could make that
/// finite.
bool inherits_infinity(const Formula& formula, int node, const std::vector<Probes>& probes,
                       long step_bits) {
  std::vector<Real> limits;
  const auto is_infinite = [&](int index) { return index >= 0 && mpfr_inf_p(limits[index].get()); };
  for (int index = 0; index <= node; ++index) {
    const Node& part = formula.nodes[index];
    const auto [limit, uncertainty] = extrapolate(probes[index], step_bits);
    const bool may_be_zero = limit.kind == Limit::Kind::finite && abs(limit.value) <= uncertainty;
    limits.push_back(may_be_zero ? 0 : limit.value);
    if (!is_infinite(part.left) && !is_infinite(part.right)) continue;
    // Forms such as 0 times infinity come out as NaN, and then the probes decide. They also decide
    // for a power whose exponent varies, since IEEE 754 gives a value to indeterminate forms such
    // as 1^infinity.
    if (part.op == Op::power && formula.nodes[part.right].varies) continue;
    Real inherited;
    apply_precisely(part, inherited, limits[part.left], limits[std::max(part.right, 0)]);
    // A divisor on its way to 0 has lost its sign, which the probes still show.
    if (part.op == Op::divide && limits[part.right] == 0) {
      inherited *= sign(probes[part.right].values[0]);
    }
    if (!mpfr_nan_p(inherited.get())) limits[index] = inherited;
  }
  return is_infinite(node);
}

Approach approach(Evaluator& evaluator, int node, const Real& x, int side, const Real& width) {
  const int bits = Precision::bits();
  const Real offset = side * (x == 0 ? ldexp(width, -2L * bits) : nearest_offset(x));
  const long step_bits = x == 0 ? bits / 2 : 32;
  std::vector<Probes> probes(node + 1);
  for (int i = 0; i < 3; ++i) {
    evaluator.evaluate(x + ldexp(offset, i * step_bits));
    for (int index = 0; index <= node; ++index) {
      probes[index].values[i] = evaluator.value(index);
      probes[index].log2_error = std::max(probes[index].log2_error, evaluator.log2_error(index));
    }
  }
  if (inherits_infinity(evaluator.formula(), node, probes, step_bits)) {
    return {{Limit::Kind::unbounded}};
  }
  Approach probed = extrapolate(probes[node], step_bits);
  if (probed.limit.kind == Limit::Kind::finite) {
    // A 0 / 0 may hide an unbounded term with a tiny factor. The point 0 is exact, so there probes
    // with far more bits can come close enough to see that term.
    const auto grows = [&](const Probes& part) {
      return extrapolate(part, step_bits).limit.kind == Limit::Kind::unbounded;
    };
    if (x != 0 || bits >= kCloseProbeBits || std::ranges::none_of(probes, grows)) return probed;
    const Precision precision(kCloseProbeBits);
    Evaluator closer(evaluator.formula(), {node});
    Approach close = approach(closer, node, x, side, width);
    return close.limit.kind == Limit::Kind::unbounded ? close : probed;
  }

  // The probes converge too slowly, as those of 1 / log(x) do. The point 0 is exact, so there
  // arithmetic on infinities can give the limit.
  evaluator.evaluate(x);
  const bool known =
      x == 0 && is_finite(probes[node].values[0]) && is_finite(evaluator.value(node));
  return {{known ? Limit::Kind::finite : Limit::Kind::undefined, evaluator.value(node)}};
}

}  // namespace

Limit limit_at(Evaluator& evaluator, int node, const Real& x, const std::vector<int>& sides,
               const Real& width) {
  const Approach first = approach(evaluator, node, x, sides.front(), width);
  if (sides.size() == 1 || first.limit.kind != Limit::Kind::finite) return first.limit;
  const Approach second = approach(evaluator, node, x, sides.back(), width);
  const bool agree =
      abs(first.limit.value - second.limit.value) <= first.uncertainty + second.uncertainty;
  return agree || second.limit.kind != Limit::Kind::finite ? second.limit
                                                           : Limit{Limit::Kind::jump};
}

std::vector<int> singular_nodes(Evaluator& evaluator, int node_count, const Real& x, int side) {
  evaluator.evaluate(x);
  std::vector<std::pair<int, Real>> indicators;
  for (int node = 0; node < node_count; ++node) {
    if (const auto indicator = evaluator.indicator(node))
      indicators.emplace_back(node, abs(*indicator));
  }
  if (indicators.empty()) return {};

  evaluator.evaluate(x + side * nearest_offset(x));
  std::vector<int> singular;
  for (const auto& [node, here] : indicators) {
    const Real beside = abs(evaluator.indicator(node).value_or(0));
    if (is_finite(here) && ldexp(here, kClearanceBits / 4) <= beside) singular.push_back(node);
  }
  return singular;
}

}  // namespace polytrig::remez
