// If g vanishes k times at z, then on an interval that holds z, coefficient j of g / (x - z)^k is
// a weighted mean of coefficient j + k of g. So dividing a zero out merely shifts a series.
#include "remez/expression/enclosure/encloser.hpp"

#include <cmath>

namespace polytrig::remez {
namespace {

constexpr int kZeroSearchTerms = 16;
constexpr int kZeroSearchBits = 1024;
constexpr double kLog2Negligible = -900;

/// Higher powers of a zero are multiplied out.
constexpr double kMaxLog2FactoredPower = 8;

Series extreme_series(Op op, const Series& left, const Series& right, const Series& difference) {
  if (!holds_zero(difference[0])) {
    // The operand that loses must still be defined.
    const Series one(1, difference.terms());
    return one * ((difference[0] < 0) == (op == Op::min) ? left : right);
  }
  if (difference.terms() == 0) return {};
  if (difference.is_constant() && arb_is_zero(difference[0].get()) != 0) return left;
  return {Ball::of(op == Op::min ? arb_min : arb_max, left[0], right[0]), 1};
}

}  // namespace

Encloser::Encloser(const Formula& formula, int last_node) {
  for (int index = 0; index <= last_node; ++index) {
    Node node = formula.nodes[index];
    if (node.left >= 0) node.left = step_of_node_[node.left];
    if (node.right >= 0) node.right = step_of_node_[node.right];
    step_of_node_.push_back(append_steps(std::move(node)));
  }
  series_.resize(steps_.nodes.size());
}

int Encloser::append_steps(Node node) {
  const auto call = [&](std::string_view name) {
    return steps_.append({.op = Op::call, .left = node.left, .function = find_function(name)});
  };
  const std::string_view name = node.op == Op::call ? node.function->name : "";
  if (name == "cot" || name == "csc") {
    const int numerator = name == "cot" ? call("cos") : steps_.append_number("1");
    return steps_.append(Op::divide, numerator, call("sin"));
  }
  if (node.op == Op::min || node.op == Op::max) steps_.append(Op::subtract, node.left, node.right);
  return steps_.append(std::move(node));
}

template <class Operand>
Series Encloser::step_series(int step, const Series& x, const Operand& operand) const {
  const Node& node = steps_.nodes[step];
  switch (node.op) {
    case Op::x:
      return x;
    case Op::number:
      return {literal_ball(node.literal), x.terms()};
    case Op::pi:
      return {Ball::of(arb_const_pi), x.terms()};
    case Op::negate:
      return 0 - operand(node.left);
    case Op::call:
      return call_series(*node.function, operand(node.left));
    case Op::add:
      return operand(node.left) + operand(node.right);
    case Op::subtract:
      return operand(node.left) - operand(node.right);
    case Op::multiply:
      return operand(node.left) * operand(node.right);
    case Op::divide:
      return operand(node.left) / operand(node.right);
    case Op::power:
      return power_series(operand(node.left), operand(node.right));
    case Op::min:
    case Op::max:
      return extreme_series(node.op, operand(node.left), operand(node.right), operand(step - 1));
  }
  return {};
}

Series Encloser::expanded(const Factored& factored, const Ball& offset) {
  if (factored.order == 0) return factored.rest;
  return whole_power(Series::variable(offset, factored.rest.terms()), factored.order) *
         factored.rest;
}

Encloser::Factored Encloser::factored_step(int step, const Series& x, const Ball& offset,
                                           const std::vector<Factored>& earlier) const {
  const Node& node = steps_.nodes[step];
  const auto whole = [&](int index) { return expanded(earlier[index], offset); };
  if (node.op == Op::negate) return {earlier[node.left].order, 0 - earlier[node.left].rest};
  if (node.right < 0) return {0, step_series(step, x, whole)};

  const Factored& left = earlier[node.left];
  const Factored& right = earlier[node.right];
  if (node.op == Op::multiply) return {left.order + right.order, left.rest * right.rest};
  if (node.op == Op::divide) return {left.order - right.order, left.rest / right.rest};
  if (node.op == Op::add || node.op == Op::subtract) {
    const int order = std::min(left.order, right.order);
    const auto aligned = [&](int index) {
      return expanded({earlier[index].order - order, earlier[index].rest}, offset);
    };
    return {order, step_series(step, x, aligned)};
  }
  if (node.op == Op::power && !steps_.nodes[node.right].varies) {
    const Ball exponent = right.rest[0];
    if (arb_is_int(exponent.get()) != 0 &&
        log2_bound(exponent * (std::abs(left.order) + 1)) <= kMaxLog2FactoredPower) {
      const long power = arf_get_si(arb_midref(exponent.get()), ARF_RND_NEAR);
      return {left.order * static_cast<int>(power), whole_power(left.rest, power)};
    }
  }
  return {0, step_series(step, x, whole)};
}

const Encloser::Zeros& Encloser::zeros_at(const Real& point) {
  std::optional<Zeros>& zeros = point == 0 ? at_origin_ : elsewhere_;
  if (zeros && zeros->point == point) return *zeros;
  Zeros found{point};
  const Precision precision(std::max(kZeroSearchBits, Precision::bits()));
  const Series x = Series::variable(point_ball(point), kZeroSearchTerms);
  std::vector<Factored> factored;
  for (int step = 0; step < std::ssize(series_); ++step) {
    const auto [order, rest] = factored_step(step, x, 0, factored);
    int count = 0;
    while (holds_zero(rest[count]) && log2_bound(rest[count]) < kLog2Negligible) ++count;
    if (count == rest.terms()) count = 0;
    for (int k = 0; k < count; ++k) found.is_exact &= arb_is_zero(rest[k].get()) != 0;
    if (count > 0) {
      found.lost_terms = std::max(found.lost_terms, kZeroSearchTerms - rest.terms() + count);
    }
    found.counts.push_back(count);
    factored.push_back({order + count, rest.shifted(count)});
  }
  return zeros.emplace(std::move(found));
}

void Encloser::enclose(const Real& lo, const Real& hi, int terms) {
  const Series x = Series::variable({lo, hi}, terms);
  const auto operand = [this](int index) -> const Series& { return series_[index]; };
  for (int step = 0; step < std::ssize(series_); ++step) {
    series_[step] = step_series(step, x, operand);
  }
}

void Encloser::enclose(const Real& lo, const Real& hi, int terms, const Zeros& zeros) {
  const Ball interval(lo, hi), point = point_ball(zeros.point);
  const Ball hull(std::min(lo, zeros.point), std::max(hi, zeros.point));
  const Series x = Series::variable(interval, terms);
  const Series x_on_hull = Series::variable(hull, terms + zeros.lost_terms);
  const auto operand = [this](int index) -> const Series& { return series_[index]; };
  std::vector<Factored> factored;
  for (int step = 0; step < std::ssize(series_); ++step) {
    const auto [order, rest] = factored_step(step, x_on_hull, hull - point, factored);
    factored.push_back({order + zeros.counts[step], rest.shifted(zeros.counts[step])});
    series_[step] = step_series(step, x, operand);
    series_[step].tighten(expanded(factored.back(), interval - point));
  }
}

}  // namespace polytrig::remez
