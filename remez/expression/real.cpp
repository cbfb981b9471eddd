#include "remez/expression/real.hpp"

#include <cmath>
#include <utility>

namespace polytrig::remez {

Precision::Precision(int bits) : outer_bits_(std::exchange(current_bits_, bits)) {
  // MPFR caches constants for each thread and leaves it to the thread to free them.
  thread_local struct CacheOwner {
    ~CacheOwner() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
  } owner;
}

Real::Real(const std::string& decimal) : Real() {
  mpfr_set_str(value_, decimal.c_str(), 10, MPFR_RNDN);
}

Real::Real(const Real& other) {
  reserve(mpfr_get_prec(other.value_));
  mpfr_set(value_, other.value_, MPFR_RNDN);
}

Real::Real(Real&& other) noexcept {
  reserve(MPFR_PREC_MIN);
  *this = std::move(other);
}

Real& Real::operator=(const Real& other) {
  if (this == &other) return *this;
  if (mpfr_get_prec(value_) != mpfr_get_prec(other.value_)) return *this = Real(other);
  mpfr_set(value_, other.value_, MPFR_RNDN);
  return *this;
}

Real& Real::operator=(Real&& other) noexcept {
  if (this == &other) return *this;
  delete[] heap_limbs_;
  heap_limbs_ = other.heap_limbs_;
  value_[0] = other.value_[0];
  if (heap_limbs_ == nullptr) {
    own_limbs_ = other.own_limbs_;
    mpfr_custom_move(value_, own_limbs_.data());
  } else {
    other.reserve(MPFR_PREC_MIN);
  }
  return *this;
}

Real pow(const Real& x, int exponent) {
  Real result;
  mpfr_pow_si(result.get(), x.get(), exponent, MPFR_RNDN);
  return result;
}

Real ldexp(const Real& x, long exponent) {
  Real result;
  mpfr_mul_2si(result.get(), x.get(), exponent, MPFR_RNDN);
  return result;
}

Real power_of_two(double exponent) {
  return std::isfinite(exponent) ? ldexp(1, std::lround(exponent)) : std::exp2(exponent);
}

double log2_abs(const Real& x) {
  if (!is_finite(x)) return HUGE_VAL;
  long exponent = 0;
  const double fraction = mpfr_get_d_2exp(&exponent, x.get(), MPFR_RNDN);
  return std::log2(std::abs(fraction)) + exponent;
}

std::string to_decimal(const Real& x, int digits) {
  if (x == 0) return "0";
  constexpr int kSignPointAndExponent = 32;
  std::string text(digits + kSignPointAndExponent, '\0');
  text.resize(mpfr_snprintf(text.data(), text.size(), "%.*Rg", digits, x.get()));
  return text;
}

}  // namespace polytrig::remez
