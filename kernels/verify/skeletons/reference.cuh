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
  kFixed,        ///< The result is `high`, where the input or the true value is not finite.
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
  /// Only for a sweep that follows the results' order, as rank_of() gives it. The greatest result,
  /// the complement of the least, and for each result, the first and the last.
  unsigned highest, lowest, first[2], last[2];
  unsigned
      turns;  ///< Bit 2r is set if result r ever rises with the input's bits, 2r + 1 if it falls.
};

template <class To, class From>
SWEEP_INLINE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// Orders floats as their values do. Both zeros have one rank.
SWEEP_INLINE unsigned rank_of(float value) {
  const auto bits = same_bits<unsigned>(value);
  return bits >> 31 != 0 ? 0 - bits : bits | 1U << 31;
}

SWEEP_INLINE unsigned turn_between(unsigned rank, unsigned next) {
  return (next > rank ? 1 : 0) | (next < rank ? 2 : 0);
}

/// How far atan2's true value can be from that at `t`, the rounded ratio of its arguments. The
/// ratio is off by `ratio_error` and then by half a `step`; if by the SFU, also by an underflow.
SWEEP_INLINE double ratio_slack(double t, double ratio_error, double step, double least,
                                double radians_in_unit) {
  const double distance = fma(ratio_error, fabs(t), fma(0.5, step, ratio_error > 0 ? least : 0));
  return distance * (1 + 0x1p-16) / (fma(t, t, 1.0) * radians_in_unit);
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

/// What a sweep compares results with.
enum Subject : int { kSine, kCosine, kTangent, kInterpolated, kOfRatio };

/// The reference for result number `r`. The second result of kSine is the cosine.
template <Kind kind>
SWEEP_INLINE double expected_value(Subject subject, const Piece& piece, unsigned bits, int r) {
  const double value = reference<kind>(piece, bits, r == 1 || subject == kCosine);
  if (subject == kTangent) return value / reference<kind>(piece, bits, true);
  if (subject != kOfRatio) return value;
  return r == 1 ? piece.half_turn / 2 - value : bits >> 31 != 0 ? piece.half_turn + value : value;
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

/// The slack of a float ratio.
SWEEP_INLINE double slack_at(const Piece& piece, unsigned bits, double ratio_error) {
  const unsigned exponent = piece.first_bits >> 23 & 0xff;
  const double step = same_bits<double>((exponent + (exponent == 0 ? 1 : 0) + 873ULL) << 52);
  return ratio_slack(same_bits<float>(bits), ratio_error, step, 0x1p-149, piece.radians_in_unit);
}

}  // namespace polytrig::kernels::sweep
