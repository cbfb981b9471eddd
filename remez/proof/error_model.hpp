// Encloses the error of a fit on one cell of its range.
#pragma once

#include <cmath>
#include <optional>

#include "polytrig/fit.hpp"
#include "remez/expression/enclosure/encloser.hpp"
#include "remez/expression/interval.hpp"
#include "remez/proof/constant.hpp"

namespace polytrig::remez {

/// Proved bounds on the largest |error| in a cell.
struct ErrorBounds {
  Real lower = 0, upper = HUGE_VAL;
  bool is_smooth = false;
};

/// Works at the thread's precision, which may change between calls.
class ErrorModel {
 public:
  /// Throws InputError.
  ErrorModel(const FitProblem& problem, const Fit& fit);

  /// The range, rounded outwards.
  [[nodiscard]] Interval range() const;
  [[nodiscard]] int degree() const;
  [[nodiscard]] int node_count() const { return goal_ + 1; }

  struct Values {
    Ball error, goal;  ///< The goal is the weighted function.
  };
  Values values_at(const Real& x);

  /// Lets later calls divide out the zeros that cancel at x = 0, if there are any.
  void use_zeros_at_origin();

  /// By Taylor's formula about the middle, with up to `terms` terms. Bounds that are `slack` apart
  /// are close enough.
  ErrorBounds by_taylor(const Interval& cell, int terms, const Real& slack);

  /// By expansions about a singular point in the cell or beside it.
  [[nodiscard]] ErrorBounds by_expansion(const Interval& cell) const;

 private:
  /// The sum of decimals[k] * x^powers[k].
  struct Terms {
    std::vector<int> powers;
    std::vector<std::string> decimals;
  };

  static Terms nonzero_terms(const std::vector<int>& powers,
                             const std::vector<std::string>& decimals);
  static Series series_about(const Terms& polynomial, int lowest_power, const Ball& x);
  int append_polynomial(const Terms& polynomial);
  Series error_series(const Interval& cell, int terms, const Series& numerator,
                      const Series& denominator);
  [[nodiscard]] ErrorBounds about_point(const Constant& point, const Interval& cell) const;

  Terms numerator_, denominator_;
  int lowest_power_ = 0;  ///< Moved from the numerator into the factor, where it may cancel a pole.
  Formula formula_;
  int lo_ = -1, hi_ = -1, factor_ = -1, goal_ = -1, error_ = -1;
  std::optional<Encloser> encloser_;
  std::optional<Encloser::Zeros> zeros_;
};

}  // namespace polytrig::remez
