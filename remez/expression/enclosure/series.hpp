// Taylor series whose coefficients are balls.
#pragma once

#include <algorithm>

#include "remez/expression/enclosure/ball.hpp"
#include "remez/expression/functions.hpp"

namespace polytrig::remez {

/// Coefficient k holds f^(k)(x) / k! for every x of an interval, which may be a single point.
///
/// Only the first `terms()` are known. With two or more, f is defined and smooth throughout the
/// interval. With one, f is bounded wherever it is defined, but may have a kink, a cusp or a hole.
/// With none it may have a pole.
class Series {
 public:
  Series() { arb_poly_init(poly_); }
  /// A constant.
  Series(const Ball& value, int terms);
  Series(const Series& other) : Series() {
    arb_poly_set(poly_, other.poly_);
    terms_ = other.terms_;
  }
  Series(Series&& other) noexcept : Series() { swap(other); }
  Series& operator=(Series other) noexcept {
    swap(other);
    return *this;
  }
  ~Series() { arb_poly_clear(poly_); }

  /// The series of x itself.
  static Series variable(const Ball& x, int terms);

  /// The value of an Arb function, as in `Series::of(arb_poly_exp_series, y)`.
  template <class Function, class... Operands>
  static Series of(const Function& function, const Operands&... operands) {
    Series result;
    const int terms = std::min({operands.terms_...});
    if (terms > 0) function(result.poly_, operands.poly_..., terms, Precision::bits());
    result.keep_finite(terms);
    return result;
  }

  [[nodiscard]] int terms() const { return terms_; }
  [[nodiscard]] bool is_constant() const { return terms_ > 1 && arb_poly_length(poly_) <= 1; }

  /// A coefficient that is not known is a ball that holds every number.
  [[nodiscard]] Ball operator[](int k) const;

  /// The series without its first `count` terms, and the others moved down.
  [[nodiscard]] Series shifted(int count) const;

  /// The chain rule: the series of g(y), where y is this series, `value` is g(y[0]) and `slope` is
  /// the series of g'(y).
  [[nodiscard]] Series chained(const Ball& value, const Series& slope) const;

  /// Adopts each coefficient that is narrower in `other`, a series of the same function.
  void tighten(const Series& other);

  friend Series operator+(const Series& a, const Series& b) {
    return of(arb_poly_add_series, a, b);
  }
  friend Series operator-(const Series& a, const Series& b) {
    return of(arb_poly_sub_series, a, b);
  }
  friend Series operator*(const Series& a, const Series& b) { return of(arb_poly_mullow, a, b); }
  friend Series operator/(const Series& a, const Series& b) {
    return holds_zero(b[0]) ? Series() : of(arb_poly_div_series, a, b);
  }
  friend Series operator+(const Ball& a, const Series& b) { return Series(a, b.terms_) + b; }
  friend Series operator-(const Ball& a, const Series& b) { return Series(a, b.terms_) - b; }
  friend Series operator*(const Ball& a, const Series& b) { return Series(a, b.terms_) * b; }
  friend Series operator/(const Ball& a, const Series& b) { return Series(a, b.terms_) / b; }

 private:
  void swap(Series& other) noexcept {
    arb_poly_swap(poly_, other.poly_);
    std::swap(terms_, other.terms_);
  }
  void keep_finite(int terms);

  arb_poly_t poly_;
  int terms_ = 0;
};

Series whole_power(const Series& base, long exponent);

/// In elementary.cpp.
Series power_series(const Series& base, const Series& exponent);
Series call_series(const Function& function, const Series& argument);

}  // namespace polytrig::remez
