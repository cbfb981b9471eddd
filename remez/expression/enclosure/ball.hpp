// Ball arithmetic: intervals, stored as a midpoint and a radius, that are sure to contain the exact
// result of a computation.
#pragma once

#include <string>

#include "remez/expression/enclosure/arb.hpp"
#include "remez/expression/real.hpp"

namespace polytrig::remez {

/// Like a Real, a ball is computed at the thread's working precision.
class Ball {
 public:
  Ball();
  Ball(double value) : Ball() { arb_set_d(value_, value); }
  /// Holds every number from `lo` to `hi`, and by rounding a few more.
  Ball(const Real& lo, const Real& hi);
  Ball(const Ball& other) : Ball() { arb_set(value_, other.value_); }
  Ball(Ball&& other) noexcept : Ball() { arb_swap(value_, other.value_); }
  Ball& operator=(Ball other) noexcept {
    arb_swap(value_, other.value_);
    return *this;
  }
  ~Ball() { arb_clear(value_); }

  /// The value of an Arb function, as in `Ball::of(arb_sin, x)`.
  template <class Function, class... Operands>
  static Ball of(const Function& function, const Operands&... operands) {
    Ball result;
    function(result.value_, operands.get()..., Precision::bits());
    return result;
  }

  arb_ptr get() { return value_; }
  [[nodiscard]] arb_srcptr get() const { return value_; }

  friend Ball operator+(const Ball& a, const Ball& b) { return of(arb_add, a, b); }
  friend Ball operator-(const Ball& a, const Ball& b) { return of(arb_sub, a, b); }
  friend Ball operator*(const Ball& a, const Ball& b) { return of(arb_mul, a, b); }
  friend Ball operator/(const Ball& a, const Ball& b) { return of(arb_div, a, b); }

  /// A comparison is true only if it is true for every pair of members.
  friend bool operator<(const Ball& a, const Ball& b) { return arb_lt(a.value_, b.value_) != 0; }
  friend bool operator<=(const Ball& a, const Ball& b) { return arb_le(a.value_, b.value_) != 0; }

 private:
  arb_t value_;
};

inline Ball point_ball(const Real& x) { return {x, x}; }
inline bool is_finite(const Ball& x) { return arb_is_finite(x.get()) != 0; }
inline bool holds_zero(const Ball& x) { return arb_contains_zero(x.get()) != 0; }

/// A decimal number, or a hexadecimal one after 0x.
Ball literal_ball(const std::string& literal);

/// An exact lower, or upper, bound on the members.
Ball lower_end(const Ball& x);
Ball upper_end(const Ball& x);

/// Holds both balls, and everything between them.
inline Ball hull(const Ball& a, const Ball& b) { return Ball::of(arb_union, a, b); }

/// An upper, or lower, bound on |member|. The upper one may be infinite.
Real largest_magnitude(const Ball& x);
Real least_magnitude(const Ball& x);

/// An upper bound on log2 |member|, rounded up to a whole number.
double log2_bound(const Ball& x);

}  // namespace polytrig::remez
