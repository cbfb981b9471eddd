// Evaluates a formula to the full working precision, even where its terms cancel.
#pragma once

#include <optional>
#include <vector>

#include "remez/expression/formula.hpp"

namespace polytrig::remez {

/// The low bits of a result that may be wrong.
constexpr int kLostBits = 12;

/// Whole powers up to this vary slowly enough that the grid needs no extra points for them.
constexpr int kMaxLowPower = 8;

/// Keeps an estimate of the rounding error beside each value, and evaluates again with twice the
/// bits as long as an output has lost too many. So (1 - cos(x)) / x^2 is as accurate at 1e-30 as
/// at 1.
class Evaluator {
 public:
  /// The formula must outlive the evaluator.
  Evaluator(const Formula& formula, std::vector<int> outputs);

  /// A singular point such as pi / 2 is rarely a machine number, so `x` may miss it slightly. The
  /// nodes in `at_singularity` are evaluated as if it did not: they yield their value at the
  /// singular point, or NaN if they are not continuous there.
  void evaluate(const Real& x, const std::vector<int>& at_singularity = {});

  [[nodiscard]] const Formula& formula() const { return *formula_; }
  [[nodiscard]] const Real& value(int node) const { return frames_[level_].values[node]; }
  [[nodiscard]] double log2_error(int node) const { return frames_[level_].log2_errors[node]; }

  /// From now on, this output need only be accurate relative to `scale` and not to its own value.
  /// That saves work near its zeros.
  void measure_against(int node, const Real& scale);

  /// The node's singularity indicator: a smooth quantity that is zero where the node has a pole, a
  /// kink or a cusp, such as the denominator of a quotient. A node that is always smooth has none.
  [[nodiscard]] std::optional<Real> indicator(int node) const;

 private:
  /// The state of all nodes at one precision. Constants are computed once.
  struct Frame {
    std::vector<Real> values;
    std::vector<double> log2_errors;
  };

  void compute(int index, const Real& x);
  void compute_at_singularity(int index);
  [[nodiscard]] double inherited_log2_error(int index) const;
  [[nodiscard]] double log2_slope(int index) const;
  [[nodiscard]] bool is_noise(int index) const;
  [[nodiscard]] bool is_accurate(int index) const;

  const Formula* formula_;
  std::vector<int> outputs_;
  std::vector<double> log2_scales_;
  int bits_;
  std::vector<Frame> frames_;
  int level_ = 0;
};

/// One node's operation, rounded once. Returns MPFR's ternary value: 0 if the result is exact.
int apply_precisely(const Node& node, Real& result, const Real& left, const Real& right);

/// The value of a constant expression. Throws InputError unless it is finite.
Real constant_value(std::string_view text);

}  // namespace polytrig::remez
