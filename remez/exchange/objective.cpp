#include "remez/exchange/objective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "polytrig/error.hpp"

namespace polytrig::remez {
namespace {

/// Appends term * x^(power - powers[0]) for each power.
void append_multiples(std::vector<Real>& terms, Real term, const std::vector<int>& powers,
                      const Real& x) {
  for (std::size_t k = 0; k < powers.size(); ++k) {
    for (int power = powers[k > 0 ? k - 1 : 0]; power < powers[k]; ++power) term *= x;
    terms.push_back(term);
  }
}

}  // namespace

Objective::Objective(const FitProblem& problem)
    : range_{constant_value(problem.lo), constant_value(problem.hi)},
      domain_(range_),
      powers_(problem.powers),
      denominator_powers_(problem.denominator_powers),
      relative_(problem.relative),
      function_(parse(problem.function, formula_)),
      weight_(problem.weight.empty() ? -1 : parse(problem.weight, formula_)),
      evaluator_(formula_, {}) {
  std::erase_if(powers_, [&](int power) { return problem.fixed.contains(power); });
  if (!denominator_powers_.empty()) fixed_denominator_.resize(denominator_powers_.back() + 1);
  for (const auto& [power, text] : problem.fixed_denominator) {
    fixed_denominator_[power] = constant_value(text);
    std::erase(denominator_powers_, power);
  }
  append_goal(problem);
  use_symmetry(problem);
  append_pull();
  append_factor();
  const Real typical = range_.lo + range_.width() / std::numbers::e;
  evaluator_.evaluate(typical);
  if (relative_ && evaluator_.value(function_) == 0)
    refuse_point(goal_, Limit::Kind::undefined, typical);
  // A denominator can be so much smaller in one place than in another that no scale suits both.
  if (is_rational()) return;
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

int Objective::append_term(int power, const std::string& coefficient) {
  const int factor = parse_constant(coefficient, formula_);
  return formula_.append(Op::multiply, factor, append_power(power));
}

int Objective::times_fixed_denominator(const FitProblem& problem) {
  int sum = -1;
  for (const auto& [power, text] : problem.fixed_denominator) {
    if (fixed_denominator_[power] == 0) continue;
    const int term = power == 0 && text == "1"
                         ? function_
                         : formula_.append(Op::multiply, function_, append_term(power, text));
    sum = sum < 0 ? term : formula_.append(Op::add, sum, term);
  }
  return sum < 0 ? function_ : sum;
}

void Objective::append_goal(const FitProblem& problem) {
  int rest = times_fixed_denominator(problem);
  for (const auto& [power, text] : problem.fixed) {
    if (constant_value(text) == 0) continue;
    rest = formula_.append(Op::subtract, rest, append_term(power, text));
  }
  goal_ = relative_ && rest == function_ ? formula_.append_number("1") : weighted(rest);
}

/// If p is a best fit of an even function on a symmetric range, so is (p(x) + p(-x)) / 2: the odd
/// terms can go. With only even terms, the shorter side of 0 repeats the longer. Likewise for odd.
/// For p / q, the mediant (p(x) ± p(-x)) / (q(x) + q(-x)) is as good, and its denominator is even.
void Objective::use_symmetry(const FitProblem& problem) {
  const Parity parity = parity_of(formula_, function_);
  if (!range_.crosses_zero() || parity == Parity::none) return;
  if (weight_ >= 0 && parity_of(formula_, weight_) == Parity::none) return;
  const auto breaks_symmetry = [&](int power) { return parity_of_power(power) != parity; };
  for (const auto& [power, text] : problem.fixed) {
    if (breaks_symmetry(power) && constant_value(text) != 0) return;
  }
  const auto is_odd = [](int power) { return parity_of_power(power) == Parity::odd; };
  for (const auto& [power, text] : problem.fixed_denominator) {
    if (is_odd(power) && fixed_denominator_[power] != 0) return;
  }
  if (range_.lo == -range_.hi) {
    std::erase_if(powers_, breaks_symmetry);
    std::erase_if(denominator_powers_, is_odd);
  }
  if (std::ranges::any_of(powers_, breaks_symmetry)) return;
  if (std::ranges::any_of(denominator_powers_, is_odd)) return;
  (range_.hi >= -range_.lo ? domain_.lo : domain_.hi) = 0;
}

void Objective::append_pull() {
  if (denominator_powers_.empty()) return;
  pull_ = append_power(denominator_powers_[0]);
  if (!relative_) pull_ = weighted(formula_.append(Op::multiply, function_, pull_));
}

/// A term that the weight makes unbounded at 0 can only have the coefficient 0.
void Objective::append_factor() {
  const bool may_be_unbounded = (relative_ || weight_ >= 0) && range_.lo <= 0 && range_.hi >= 0;
  for (const std::size_t shared_nodes = formula_.nodes.size();; powers_.erase(powers_.begin())) {
    formula_.nodes.resize(shared_nodes);
    factor_ = powers_.empty() ? formula_.append_number("0") : weighted(append_power(powers_[0]));
    outputs_ = {function_, factor_, goal_};
    if (pull_ >= 0) outputs_.push_back(pull_);
    evaluator_ = Evaluator(formula_, outputs_);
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
  for (const int node : outputs_) {
    if (!is_finite(evaluator_.value(node))) return sample_breakpoint(x);
  }
  return {x, Real::of(mpfr_set, evaluator_.value(factor_)),
          Real::of(mpfr_set, evaluator_.value(goal_)), false,
          pull_ < 0 ? Real() : Real::of(mpfr_set, evaluator_.value(pull_))};
}

Sample Objective::sample_breakpoint(const Real& x) {
  const std::vector<int> sides = sides_within_range(x);
  const int node_count = static_cast<int>(formula_.nodes.size());
  evaluator_.evaluate(x, singular_nodes(evaluator_, node_count, x, sides.front()));
  const std::vector<int>& nodes = outputs_;
  std::array<Real, 4> values;
  std::ranges::transform(nodes, values.begin(), [&](int node) { return evaluator_.value(node); });
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (is_finite(values[i])) continue;
    const Limit limit = limit_at(evaluator_, nodes[i], x, sides, range_.width());
    if (limit.kind != Limit::Kind::finite) refuse_point(nodes[i], limit.kind, x);
    values[i] = limit.value;
  }
  return {x, Real::of(mpfr_set, values[1]), Real::of(mpfr_set, values[2]), true,
          Real::of(mpfr_set, values[3])};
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

Polynomial Objective::denominator(const Coefficients& coefficients) const {
  Polynomial result = fixed_denominator_;
  for (std::size_t j = 0; j < denominator_powers_.size(); ++j) {
    result[denominator_powers_[j]] = Real::of(mpfr_set, coefficients[powers_.size() + j]);
  }
  return result;
}

Real Objective::denominator_at(const Coefficients& coefficients, const Real& x) const {
  if (!is_rational()) return 1;
  Real sum = horner(std::span(coefficients).subspan(powers_.size()), denominator_powers_, x);
  if (!denominator_powers_.empty()) sum *= pow(x, denominator_powers_[0]);
  for (int power = 0; power < std::ssize(fixed_denominator_); ++power) {
    if (sign(fixed_denominator_[power]) != 0) sum += fixed_denominator_[power] * pow(x, power);
  }
  return sum;
}

std::vector<Real> Objective::slopes(const Coefficients& coefficients, const Sample& sample) const {
  std::vector<Real> result;
  result.reserve(size());
  const Real scale = 1 / denominator_at(coefficients, sample.x);
  append_multiples(result, sample.factor * scale, powers_, sample.x);
  if (denominator_powers_.empty()) return result;
  const Real first =
      sample.pull + error(coefficients, sample) * pow(sample.x, denominator_powers_[0]);
  append_multiples(result, -first * scale, denominator_powers_, sample.x);
  return result;
}

std::vector<Real> Objective::denominator_slopes(const Coefficients& coefficients,
                                                const Real& x) const {
  std::vector<Real> result(powers_.size());
  if (denominator_powers_.empty()) return result;
  append_multiples(result, pow(x, denominator_powers_[0]) / denominator_at(coefficients, x),
                   denominator_powers_, x);
  return result;
}

Real Objective::error(const Coefficients& coefficients, const Sample& sample) const {
  Real sum = horner(coefficients, powers_, sample.x);
  sum *= sample.factor;
  sum -= sample.goal;
  if (!is_rational()) return sum;
  sum -= sample.pull *
         horner(std::span(coefficients).subspan(powers_.size()), denominator_powers_, sample.x);
  return sum /= denominator_at(coefficients, sample.x);
}

}  // namespace polytrig::remez
