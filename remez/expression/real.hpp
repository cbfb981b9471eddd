// Multiprecision numbers whose working precision belongs to the thread.
//
// Boost.Multiprecision keeps one default precision for the whole process in version 1.74, so
// two fits could not run side by side. It also allocates for every temporary, which at 128 bits
// costs more than the arithmetic.
#pragma once

#include <mpfr.h>

#include <array>
#include <compare>
#include <concepts>
#include <string>

namespace polytrig::remez {

/// Sets the precision of the Reals that this thread creates, until the end of the scope.
class Precision {
 public:
  explicit Precision(int bits);
  ~Precision() { current_bits_ = outer_bits_; }
  Precision(const Precision&) = delete;
  Precision& operator=(const Precision&) = delete;

  static int bits() { return current_bits_; }

 private:
  static inline thread_local int current_bits_ = 128;
  int outer_bits_;
};

/// A copy keeps the precision of its source; any other new value has the working precision.
class Real {
 public:
  Real() { reserve(Precision::bits()); }
  Real(double value) : Real() { mpfr_set_d(value_, value, MPFR_RNDN); }
  Real(std::integral auto value) : Real() { mpfr_set_si(value_, value, MPFR_RNDN); }
  explicit Real(const std::string& decimal);
  Real(const Real& other);
  Real(Real&& other) noexcept;
  Real& operator=(const Real& other);
  Real& operator=(Real&& other) noexcept;
  ~Real() { delete[] heap_limbs_; }

  /// The value of an MPFR function, as in `Real::of(mpfr_sin, x)`.
  template <class Function, class... Operands>
  static Real of(Function function, const Operands&... operands) {
    Real result;
    function(result.value_, operands.get()..., MPFR_RNDN);
    return result;
  }

  mpfr_ptr get() { return value_; }
  [[nodiscard]] mpfr_srcptr get() const { return value_; }
  explicit operator double() const { return mpfr_get_d(value_, MPFR_RNDN); }

  Real& operator+=(const Real& other) { return update(mpfr_add, other); }
  Real& operator-=(const Real& other) { return update(mpfr_sub, other); }
  Real& operator*=(const Real& other) { return update(mpfr_mul, other); }
  Real& operator/=(const Real& other) { return update(mpfr_div, other); }

  friend Real operator-(const Real& a) { return of(mpfr_neg, a); }
  friend Real operator+(const Real& a, const Real& b) { return of(mpfr_add, a, b); }
  friend Real operator-(const Real& a, const Real& b) { return of(mpfr_sub, a, b); }
  friend Real operator*(const Real& a, const Real& b) { return of(mpfr_mul, a, b); }
  friend Real operator/(const Real& a, const Real& b) { return of(mpfr_div, a, b); }

  friend bool operator==(const Real& a, const Real& b) { return mpfr_equal_p(a.value_, b.value_); }
  friend std::partial_ordering operator<=>(const Real& a, const Real& b) {
    if (mpfr_nan_p(a.value_) || mpfr_nan_p(b.value_)) return std::partial_ordering::unordered;
    return mpfr_cmp(a.value_, b.value_) <=> 0;
  }

 private:
  void reserve(mpfr_prec_t bits) {
    const std::size_t limbs = (bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS;
    heap_limbs_ = limbs > own_limbs_.size() ? new mp_limb_t[limbs] : nullptr;
    mp_limb_t* storage = heap_limbs_ != nullptr ? heap_limbs_ : own_limbs_.data();
    mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, bits, storage);
  }

  template <class Function>
  Real& update(Function function, const Real& other) {
    function(value_, value_, other.value_, MPFR_RNDN);
    return *this;
  }

  mpfr_t value_;
  mp_limb_t* heap_limbs_;
  std::array<mp_limb_t, 5> own_limbs_;
};

inline Real abs(const Real& x) { return Real::of(mpfr_abs, x); }
inline Real sqrt(const Real& x) { return Real::of(mpfr_sqrt, x); }
inline Real round(const Real& x) { return Real::of(mpfr_rint, x); }
inline bool is_finite(const Real& x) { return mpfr_number_p(x.get()) != 0; }

/// -1, 0 or 1; 0 for NaN.
inline int sign(const Real& x) { return mpfr_nan_p(x.get()) ? 0 : mpfr_sgn(x.get()); }

Real pow(const Real& x, int exponent);
Real ldexp(const Real& x, long exponent);

/// 2 to the nearest whole exponent; 0 for minus infinity.
Real power_of_two(double exponent);

/// log2 |x|, also where x is beyond a double's range. Infinite for NaN.
double log2_abs(const Real& x);

/// `x` to so many significant digits, without trailing zeros.
std::string to_decimal(const Real& x, int digits);

}  // namespace polytrig::remez
