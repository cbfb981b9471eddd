// Expansions in rational powers of the distance from a singular point.
#pragma once

#include <map>
#include <span>

#include "remez/proof/constant.hpp"

namespace polytrig::remez {

/// Thrown for an operation whose result has no expansion that these rules can find.
struct NoExpansion {};

/// A function of t on 0 < t <= reach <= 1, as a sum of terms c * t^a. At each t, every c is some
/// member of its ball; so a coefficient may vary with t, unless it is exact. A remainder is
/// therefore just one more term, and dividing by a power of t loses nothing.
class Expansion {
 public:
  static constexpr int kMaxTerms = 12;

  Expansion(Ball reach, const Constant& coefficient, const mpq_class& exponent = 0);

  /// Another function of the same t.
  [[nodiscard]] Expansion term(const Constant& coefficient, const mpq_class& exponent = 0) const {
    return {reach_, coefficient, exponent};
  }

  [[nodiscard]] const Ball& reach() const { return reach_; }
  [[nodiscard]] bool is_zero() const { return terms_.empty(); }
  /// Whether the term in t^0 is the only one.
  [[nodiscard]] bool is_flat() const { return order() == 0 && terms_.size() <= 1; }

  /// The least exponent, and its coefficient.
  [[nodiscard]] mpq_class order() const { return is_zero() ? mpq_class(0) : terms_.begin()->first; }
  [[nodiscard]] Constant leading() const { return is_zero() ? 0 : terms_.begin()->second; }
  [[nodiscard]] Expansion without_leading() const;

  /// The values of the function divided by t^order.
  [[nodiscard]] Ball scaled_values() const;

  /// The values of the function, and those that it approaches as t goes to 0. These throw
  /// NoExpansion unless it is bounded.
  [[nodiscard]] Ball values() const;
  [[nodiscard]] Constant limit() const;

  /// The sum of coefficients[k] times the k-th power of this function.
  [[nodiscard]] Expansion substituted_in(std::span<const Constant> coefficients) const;

  friend Expansion operator+(Expansion a, const Expansion& b);
  friend Expansion operator*(const Expansion& a, const Expansion& b);
  friend Expansion operator-(const Expansion& a, const Expansion& b) { return a + b * b.term(-1); }

 private:
  /// The values of t^exponent, for an exponent of at least 0.
  [[nodiscard]] Ball power_of_t(const mpq_class& exponent) const;
  void add(const mpq_class& exponent, const Constant& coefficient);
  void shorten();

  Ball reach_;
  std::map<mpq_class, Constant> terms_;  ///< By exponent. No coefficient is exactly 0.
};

Expansion absolute(const Expansion& y);
Expansion logarithm(const Expansion& y);
Expansion rational_power(const Expansion& y, const mpq_class& exponent);

}  // namespace polytrig::remez
