// A reduction by quarter turns, and Taylor's series. If that does not decide the rounding, MPFR
// takes over.
#include "remez/expression/sine.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "remez/expression/real.hpp"

namespace polytrig::remez {
namespace {

/// The most bits for which MPFR's products and sums have a fast path.
constexpr int kSineWorkingBits = 191;

/// Up to pi / 4, the terms from the 38th power on are below 2^-160 of the sum.
constexpr int kSineSeriesTerms = 38, kSineSeriesBits = 156;

/// The reduced angle is off by less than 2^-188 of x.
constexpr int kReducedAngleBits = 184;

constexpr int kMostSineResultBits = 128, kMaxSineExponent = 30;

/// A number below 2, in units of 2^-191. Products of these cost a third of MPFR's.
constexpr int kFixedPointLimbs = (kSineWorkingBits + 1) / GMP_NUMB_BITS;
using FixedPoint = std::array<mp_limb_t, kFixedPointLimbs>;

FixedPoint to_fixed_point(const Real& x) {
  mpz_class whole;
  mpfr_get_z(whole.get_mpz_t(), ldexp(x, kSineWorkingBits).get(), MPFR_RNDZ);
  FixedPoint limbs;
  for (int i = 0; i < kFixedPointLimbs; ++i) limbs[i] = mpz_getlimbn(whole.get_mpz_t(), i);
  return limbs;
}

std::array<FixedPoint, kSineSeriesTerms> inverse_factorials() {
  std::array<FixedPoint, kSineSeriesTerms> terms = {to_fixed_point(1)};
  for (int n = 1; n < kSineSeriesTerms; ++n) {
    mpn_divrem_1(terms[n].data(), 0, terms[n - 1].data(), kFixedPointLimbs, n);
  }
  return terms;
}

/// sin(angle) / angle, or else cos(angle). Every partial sum of Horner's rule is positive.
Real sinusoid_series(const Real& angle, bool is_sine) {
  static const std::array coefficients = inverse_factorials();
  // The factor 2 makes the upper half of each product a FixedPoint again.
  const FixedPoint square = to_fixed_point(ldexp(angle * angle, 1));
  int power = kSineSeriesTerms - (is_sine ? 1 : 2);
  FixedPoint sum = coefficients[power];
  while ((power -= 2) >= 0) {
    std::array<mp_limb_t, std::size_t{2} * kFixedPointLimbs> product;
    mpn_mul_n(product.data(), sum.data(), square.data(), kFixedPointLimbs);
    mpn_sub_n(sum.data(), coefficients[power].data(), &product[kFixedPointLimbs], kFixedPointLimbs);
  }
  mpz_t whole;
  Real result;
  mpfr_set_z_2exp(result.get(), mpz_roinit_n(whole, sum.data(), kFixedPointLimbs),
                  -kSineWorkingBits, MPFR_RNDN);
  return result;
}

/// Sets `result` to sin(x + quarter_turns * pi / 2) and returns the ternary value, or else leaves
/// it alone.
std::optional<int> shifted_sine(mpfr_ptr result, mpfr_srcptr x, long quarter_turns,
                                mpfr_rnd_t rounding) {
  const mpfr_prec_t bits = mpfr_get_prec(result);
  if (bits > kMostSineResultBits || !mpfr_regular_p(x)) return std::nullopt;
  if (std::abs(mpfr_get_exp(x)) > kMaxSineExponent) return std::nullopt;
  const Precision precision(kSineWorkingBits);
  static const Real half_pi = ldexp(Real::of(mpfr_const_pi), -1);

  const long multiple = std::lround(mpfr_get_d(x, MPFR_RNDN) * (2 / std::numbers::pi));
  Real angle;
  mpfr_mul_si(angle.get(), half_pi.get(), multiple, MPFR_RNDN);
  mpfr_sub(angle.get(), x, angle.get(), MPFR_RNDN);
  if (sign(angle) == 0) return std::nullopt;

  const long quadrant = (multiple + quarter_turns) & 3;
  const bool is_sine = quadrant % 2 == 0;
  Real sum = sinusoid_series(angle, is_sine);
  if (is_sine) sum *= angle;
  if (quadrant >= 2) sum = -sum;

  const long lost_bits = mpfr_get_exp(x) - mpfr_get_exp(sum.get());
  const long good_bits = std::min<long>(kSineSeriesBits, kReducedAngleBits - lost_bits);
  // One bit more, rounded towards 0, also decides the ternary value.
  if (mpfr_can_round(sum.get(), good_bits, MPFR_RNDN, MPFR_RNDZ, bits + 1) == 0)
    return std::nullopt;
  return mpfr_set(result, sum.get(), rounding);
}

}  // namespace

int precise_sin(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  const std::optional<int> ternary = shifted_sine(result, x, 0, rounding);
  return ternary ? *ternary : mpfr_sin(result, x, rounding);
}

int precise_cos(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  const std::optional<int> ternary = shifted_sine(result, x, 1, rounding);
  return ternary ? *ternary : mpfr_cos(result, x, rounding);
}

}  // namespace polytrig::remez
