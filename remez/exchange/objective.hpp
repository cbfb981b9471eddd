// A problem in the form that the solvers work on.
//
// With the fixed terms moved to the function's side and the lowest free power m factored out, the
// weighted error is
//
//   e(x) = factor(x) * sum_k c_k x^(power_k - m) - goal(x),
//
// where factor = weight * x^m and goal = weight * (function - fixed terms). Both are bounded in a
// well-posed problem, even at a zero of the function under relative error.
//
// A rational function has a denominator q, whose lowest free power is n. Its error is
//
//   e(x) = (factor(x) * sum_k c_k x^(power_k - m) - pull(x) * sum_j d_j x^(power_j - n) - goal(x))
//          / q(x),
//
// where pull = weight * function * x^n, and in the goal the function is multiplied by the fixed
// terms of q. So both q and the product e * q are linear in the coefficients.
#pragma once

#include <vector>

#include "polytrig/fit.hpp"
#include "remez/expression/evaluator.hpp"
#include "remez/expression/interval.hpp"
#include "remez/expression/limit.hpp"
#include "remez/expression/polynomial.hpp"

namespace polytrig::remez {

struct Sample {
  Real x, factor, goal;
  bool is_breakpoint = false;  ///< An end of the range, or a possible kink of e.
  Real pull{};
};

/// One for each free power: the numerator's, and then the denominator's.
using Coefficients = std::vector<Real>;

/// Must be used at the working precision at which it was constructed.
class Objective {
 public:
  /// `problem.powers` ascends and includes the fixed powers.
  explicit Objective(const FitProblem& problem);
  Objective(const Objective&) = delete;
  Objective& operator=(const Objective&) = delete;

  /// The powers left to choose. Those that symmetry or a pole of the weight sets to 0 are absent.
  [[nodiscard]] const std::vector<int>& powers() const { return powers_; }
  [[nodiscard]] const std::vector<int>& denominator_powers() const { return denominator_powers_; }
  [[nodiscard]] int size() const {
    return static_cast<int>(powers_.size() + denominator_powers_.size());
  }

  [[nodiscard]] bool is_rational() const { return !fixed_denominator_.empty(); }
  [[nodiscard]] Polynomial denominator(const Coefficients& coefficients) const;
  [[nodiscard]] Real denominator_at(const Coefficients& coefficients, const Real& x) const;

  [[nodiscard]] const Interval& range() const { return range_; }

  /// The range, or its longer side of 0 where the error is symmetric.
  [[nodiscard]] const Interval& domain() const { return domain_; }

  /// The Haar condition: no polynomial of the free powers has as many roots in the domain as it has
  /// terms. Then the best fit is unique, and its error alternates in sign.
  [[nodiscard]] bool is_haar() const;

  /// The domain, or its longer side of 0 if only there the powers are a Haar system.
  [[nodiscard]] Interval haar_part() const;

  /// Whether the powers skip, as odd or even ones do, and `haar_part` ends at 0. The peaks of the
  /// error then lie as they would on one half of a symmetric range.
  [[nodiscard]] bool is_half_range() const;

  /// These throw InputError, naming the point, where the error is unbounded or undefined.
  Sample sample(const Real& x);
  Sample sample_breakpoint(const Real& x);

  /// The derivatives of the error with respect to the coefficients. Those of a polynomial do not
  /// depend on the coefficients.
  [[nodiscard]] std::vector<Real> slopes(const Coefficients& coefficients,
                                         const Sample& sample) const;

  /// The same for log |q|.
  [[nodiscard]] std::vector<Real> denominator_slopes(const Coefficients& coefficients,
                                                     const Real& x) const;

  [[nodiscard]] Real error(const Coefficients& coefficients, const Sample& sample) const;

  [[nodiscard]] const Formula& formula() const { return formula_; }
  [[nodiscard]] int function_node() const { return function_; }
  Evaluator& evaluator() { return evaluator_; }

 private:
  int append_power(int power);
  int append_term(int power, const std::string& coefficient);
  int times_fixed_denominator(const FitProblem& problem);
  void append_goal(const FitProblem& problem);
  void use_symmetry(const FitProblem& problem);
  void append_pull();
  void append_factor();
  int weighted(int node);
  [[nodiscard]] std::vector<int> sides_within_range(const Real& x) const;
  [[noreturn]] void refuse_point(int node, Limit::Kind kind, const Real& x) const;

  Interval range_, domain_;
  std::vector<int> powers_, denominator_powers_;
  Polynomial fixed_denominator_;
  bool relative_;
  Formula formula_;
  int function_ = -1, weight_ = -1, goal_ = -1, factor_ = -1;
  std::vector<int> outputs_;  ///< The function, the factor, the goal, and any pull.
  int pull_ = -1;
  Evaluator evaluator_;
};

}  // namespace polytrig::remez
