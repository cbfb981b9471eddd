#include "remez/exchange/objective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "polytrig/error.hpp"

namespace polytrig::remez {

Objective::Objective(const FitProblem& problem)
    : range_{constant_value(problem.lo), constant_value(problem.hi)},
      domain_(range_),
      powers_(problem.powers),
      relative_(problem.relative),
      function_(parse(problem.function, formula_)),
      weight_(problem.weight.empty() ? -1 : parse(problem.weight, formula_)),
      evaluator_(formula_, {}) {
  std::erase_if(powers_, [&](int power) { return problem.fixed.contains(power); });
  append_goal(problem);
  use_symmetry(problem);
  append_factor();
  const Real typical = range_.lo + range_.width() / std::numbers::e;
  evaluator_.evaluate(typical);
  if (relative_ && evaluator_.value(function_) == 0)
    refuse_point(goal_, Limit::Kind::undefined, typical);
  for (const int node : {function_, goal_})
    evaluator_.measure_against(node, evaluator_.value(node));
}

int Objective::append_power(int power) {
  if (power == 0) return formula_.append_number("1");
  const int x = formula_.append(Op::x);
  if (power == 1) return x;
  return formula_.append(Op::power, x, formula_.append_number(std::to_string(power)));
}

int Objective::weighted(int node) {
  if (relative_) return formula_.append(Op::divide, node, function_);
  return weight_ < 0 ? node : formula_.append(Op::multiply, node, weight_);
}

void Objective::append_goal(const FitProblem& problem) {
  int rest = function_;
  for (const auto& [power, text] : problem.fixed) {
    if (constant_value(text) == 0) continue;
    const int coefficient = parse_constant(text, formula_);
    const int term = formula_.append(Op::multiply, coefficient, append_power(power));
    rest = formula_.append(Op::subtract, rest, term);
  }
  goal_ = relative_ && rest == function_ ? formula_.append_number("1") : weighted(rest);
}

/// If p is a best fit of an even function on a symmetric range, so is (p(x) + p(-x)) / 2: the odd
/// terms can go. With only even terms, the shorter side of 0 repeats the longer. Likewise for odd.
void Objective::use_symmetry(const FitProblem& problem) {
  const Parity parity = parity_of(formula_, function_);
  if (!range_.crosses_zero() || parity == Parity::none) return;
  if (weight_ >= 0 && parity_of(formula_, weight_) == Parity::none) return;
  const auto breaks_symmetry = [&](int power) { return parity_of_power(power) != parity; };
  for (const auto& [power, text] : problem.fixed) {
    if (breaks_symmetry(power) && constant_value(text) != 0) return;
  }
  if (range_.lo == -range_.hi) std::erase_if(powers_, breaks_symmetry);
  if (std::ranges::any_of(powers_, breaks_symmetry)) return;
  (range_.hi >= -range_.lo ? domain_.lo : domain_.hi) = 0;
}

/// A term that the weight makes unbounded at 0 can only have the coefficient 0.
void Objective::append_factor() {
  const bool may_be_unbounded = (relative_ || weight_ >= 0) && range_.lo <= 0 && range_.hi >= 0;
  for (const std::size_t shared_nodes = formula_.nodes.size();; powers_.erase(powers_.begin())) {
    formula_.nodes.resize(shared_nodes);
    factor_ = powers_.empty() ? formula_.append_number("0") : weighted(append_power(powers_[0]));
    evaluator_ = Evaluator(formula_, {function_, goal_, factor_});
    if (!may_be_unbounded || powers_.empty()) return;
    evaluator_.evaluate(0);
    if (is_finite(evaluator_.value(factor_))) return;
    const Limit limit = limit_at(evaluator_, factor_, 0, sides_within_range(0), range_.width());
    if (limit.kind != Limit::Kind::unbounded) return;
  }
}

bool Objective::is_haar() const {
  // On one side of 0 this is Descartes' rule of signs.
  return !domain_.crosses_zero() || powers_.empty() || powers_.back() - powers_.front() < size();
}

Interval Objective::haar_part() const {
  Interval part = domain_;
  if (!is_haar()) (part.hi >= -part.lo ? part.lo : part.hi) = 0;
  return part;
}

bool Objective::is_half_range() const {
  const Interval part = haar_part();
  const bool skips = size() > 1 ? powers_[1] - powers_[0] > 1 : domain_.width() < range_.width();
  return skips && (part.lo == 0 || part.hi == 0);
}

std::vector<int> Objective::sides_within_range(const Real& x) const {
  if (x <= range_.lo) return {1};
  if (x >= range_.hi) return {-1};
  return {-1, 1};
}

Sample Objective::sample(const Real& x) {
  evaluator_.evaluate(x);
  for (const int node : {function_, factor_, goal_}) {
    if (!is_finite(evaluator_.value(node))) return sample_breakpoint(x);
  }
  return {x, Real::of(mpfr_set, evaluator_.value(factor_)),
          Real::of(mpfr_set, evaluator_.value(goal_))};
}

Sample Objective::sample_breakpoint(const Real& x) {
  const std::vector<int> sides = sides_within_range(x);
  const int node_count = static_cast<int>(formula_.nodes.size());
  evaluator_.evaluate(x, singular_nodes(evaluator_, node_count, x, sides.front()));
  const std::array nodes = {function_, factor_, goal_};
  std::array<Real, 3> values;
  std::ranges::transform(nodes, values.begin(), [&](int node) { return evaluator_.value(node); });
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (is_finite(values[i])) continue;
    const Limit limit = limit_at(evaluator_, nodes[i], x, sides, range_.width());
    if (limit.kind != Limit::Kind::finite) refuse_point(nodes[i], limit.kind, x);
    values[i] = limit.value;
  }
  return {x, Real::of(mpfr_set, values[1]), Real::of(mpfr_set, values[2]), true};
}

void Objective::refuse_point(int node, Limit::Kind kind, const Real& x) const {
  const std::string point = to_decimal(x, 15);
  const char* fault = kind == Limit::Kind::unbounded ? "is unbounded"
                      : kind == Limit::Kind::jump    ? "jumps"
                                                     : "is undefined (NaN)";
  if (node == function_) {
    throw InputError(
        fmt::format("the function {} at x = {}; choose a range without that point", fault, point));
  }
  if (!relative_) {
    throw InputError(fmt::format("the weighted error {} at x = {}; change the weight or the range",
                                 fault, point));
  }
  throw InputError(fmt::format(
      "the function is 0 at x = {}, so the relative error {} there; use absolute error, {}", point,
      fault,
      x == 0 ? "leave that point out, or choose powers and fixed terms that vanish there as fast"
             : "leave that point out, or shift the variable so that the zero is at x = 0"));
}

std::vector<Real> Objective::terms(const Sample& sample) const {
  std::vector<Real> result(powers_.size(), sample.factor);
  for (int k = 1; k < size(); ++k) {
    result[k] = result[k - 1];
    for (int power = powers_[k - 1]; power < powers_[k]; ++power) result[k] *= sample.x;
  }
  return result;
}

Real Objective::error(const Coefficients& coefficients, const Sample& sample) const {
  if (powers_.empty()) return -sample.goal;
  Real sum = Real::of(mpfr_set, coefficients.back());
  Real step = sample.x;
  for (int k = size() - 1, step_power = 1; k > 0; --k) {
    if (const int gap = powers_[k] - powers_[k - 1]; gap != step_power) {
      step_power = gap;
      step = gap == 2 ? sample.x * sample.x : pow(sample.x, gap);
    }
    sum *= step;
    sum += coefficients[k - 1];
  }
  sum *= sample.factor;
  return sum -= sample.goal;
}

}  // namespace polytrig::remez
