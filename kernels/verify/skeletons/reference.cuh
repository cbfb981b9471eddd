// The double-precision reference of an f32 sweep, within 2^-44 of the true value relative to it, or
// 2^-41 for an expression. It is made of explicit FMAs and calls no library, so it vectorises, and
// the CPU and the GPU agree on every bit.
#pragma once

#ifdef __CUDACC_RTC__
#define SWEEP_INLINE __device__ __forceinline__
#else
#include <math.h>
#include <string.h>
#define SWEEP_INLINE inline __attribute__((always_inline))
#endif

namespace polytrig::kernels::sweep {

/// Scales a reference before its binade is taken, so that its own error cannot double an ULP.
constexpr double kJustBelowOne = 1 - 0x1p-43;

constexpr int kNodes = 8;

enum Kind : int {
  kSmallAngle,  ///< Below 2^-12 radians.
  kAngle,
  kInterpolant,  ///< Of an expression.
  kNotFinite,
};

/// How to find the reference for some consecutive floats of one sign and one binade.
struct Piece {
  unsigned first_bits, count;
  Kind kind;
  /// x * (high + low) is the angle less whole turns, in units of which half_turn make half a turn.
  double high, low, half_turn, radians_in_unit;
  /// Newton's form, in the number of floats past the first.
  double nodes[kNodes], differences[kNodes];
};

/// The unit of work: up to 2^16 floats of one piece.
struct Block {
  unsigned first_bits, count, piece;
};

struct BlockResult {
  double errors[3];         ///< The largest absolute, ULP and relative errors.
  unsigned magnitude_bits;  ///< Of the largest result; a NaN outranks every number.
  unsigned checksum;
};

template <class To, class From>
SWEEP_INLINE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// Sums of these do not depend on the order of a sweep, and change with any result.
SWEEP_INLINE unsigned fingerprint(unsigned input_bits, unsigned result_bits) {
  const unsigned mixed = (result_bits ^ (input_bits << 7 | input_bits >> 25)) * 0x9e3779b1U;
  return mixed ^ mixed >> 15;
}

/// 1 - a^2 / 3! + a^4 / 5! - ... from the term of a^(power - 1) on, up to that of a^18.
template <int power = 1>
SWEEP_INLINE double sine_series(double square, double term = 1) {
  if constexpr (power == 19) {
    return term;
  } else {
    return fma(sine_series<power + 2>(square, -term / ((power + 1) * (power + 2))), square, term);
  }
}

template <Kind kind>
SWEEP_INLINE double reference(const Piece& piece, unsigned bits, bool cosine) {
  const double x = same_bits<float>(bits);
  if constexpr (kind == kSmallAngle) {
    const double angle = x * (piece.high * piece.radians_in_unit);
    return cosine ? fma(angle * angle, -0.5, 1.0) : angle * fma(angle * angle, -1.0 / 6, 1.0);
  } else if constexpr (kind == kAngle) {
    constexpr double kMagic = 0x1.8p52;
    const double shift = cosine ? 0.5 : 0;
    const double count = fma(x, piece.high / piece.half_turn, shift) + kMagic;
    const double taken = (count - kMagic - shift) * piece.half_turn;
    const double angle = fma(x, piece.low, fma(x, piece.high, -taken)) * piece.radians_in_unit;
    const auto sign = same_bits<unsigned long long>(count) << 63;
    return sine_series(angle * angle) *
           same_bits<double>(same_bits<unsigned long long>(angle) ^ sign);
  } else {
    const double offset = static_cast<int>(bits - piece.first_bits);
    double value = piece.differences[kNodes - 1];
    for (int k = kNodes - 2; k >= 0; --k) {
      value = fma(value, offset - piece.nodes[k], piece.differences[k]);
    }
    return value;
  }
}

/// The reciprocal of a float's spacing at `value`.
SWEEP_INLINE double ulps_in_one(double value) {
  const double magnitude = fabs(value) * kJustBelowOne;
  const double normal = magnitude > 0x1p-126 ? magnitude : 0x1p-126;
  const auto exponent = same_bits<unsigned long long>(normal) & 0x7ffULL << 52;
  return same_bits<double>(((2 * 1023ULL + 23) << 52) - exponent);
}

/// An absolute error in the ErrorMetric with this number. Any other number leaves it as it is.
SWEEP_INLINE double in_metric(int metric, double error, double expected) {
  if (metric == 1) return error * ulps_in_one(expected);
  return metric == 2 ? error / (fabs(expected) > 0x1p-126 ? fabs(expected) : 0x1p-126) : error;
}

}  // namespace polytrig::kernels::sweep
