// Formulas in x, such as "sin(x)/x", evaluated in doubles. docs/fitting.md gives the syntax.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace polytrig {

/// The unevaluated sum hi + lo, good to about 106 bits.
struct DoubleDouble {
  double hi = 0, lo = 0;
};

/// A parsed formula. It is immutable, cheap to copy and safe to share between threads.
class Expression {
 public:
  /// Throws InputError, whose message points at the column of a syntax error.
  explicit Expression(std::string_view text);

  /// The value in double arithmetic, with whatever that loses to cancellation.
  [[nodiscard]] double operator()(double x) const;

  /// The same at many points, and much faster for each. The spans must have equal lengths, and may
  /// be the same span.
  void evaluate(std::span<const double> x, std::span<double> values) const;

  /// The true value, at a cost of microseconds. A removable singularity yields its limit.
  [[nodiscard]] DoubleDouble precise(double x) const;

 private:
  struct Program;
  std::shared_ptr<const Program> program_;
};

/// The double nearest to an expression without x, such as `-pi/4`. Throws InputError.
double evaluate_constant(std::string_view text);

/// An interval whose ends are constant expressions.
struct Range {
  std::string lo_text, hi_text;  ///< The expressions, as FitProblem takes them.
  double lo = 0, hi = 0;         ///< The nearest doubles.
};

/// Reads "LO:HI". Throws InputError, also when the range is empty or reversed.
Range parse_range(std::string_view text);

}  // namespace polytrig
