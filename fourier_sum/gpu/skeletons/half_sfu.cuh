// The special-function unit as a half path. A second word holds what the first one's halves lost.
#pragma once

#include "fourier_sum/gpu/skeletons/survey.cuh"
#include "fourier_sum/gpu/skeletons/tiles.cuh"

namespace polytrig::fourier_sum {

template <int kWordCount>
struct HalfSfu {
  static constexpr int kWords = kWordCount;
  static constexpr bool kIsPlainSum = true;
  static constexpr bool kPairsSamples = false;
  static constexpr int kTableBytes = 0;

  static __device__ void fill_table(char* /*table*/) {}
  static __device__ PhaseFormat format() { return {kTwoPi}; }
  static __device__ double lag_turns(double /*truncated_units*/) { return 0; }

  static __device__ void make_words(Half2 (&words)[kWords][4], const char* /*table*/, int /*turn*/,
                                    int /*r*/, const float (&radians)[4]) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      float sin;
      float cos;
      __sincosf(radians[i], &sin, &cos);
      words[0][i] = pack_halves(cos, sin);
      if constexpr (kWords == 2) {
        const float2 rounded = unpack_halves(words[0][i]);
        words[1][i] = pack_halves(cos - rounded.x, sin - rounded.y);
      }
    }
  }

  static __device__ Complex<float> total(Complex<float> first, Complex<float> second) {
    return first + second;
  }
};

/// Rounding to halves loses about 2^-12 of the phasor and of the weight. Four bits of each loss are
/// enough, so one product of 8-bit floats adds both back, where halves take two products:
///
///   (cos, sin, what each lost) . (what the weight's factors lost, those factors)
struct ByteSfu : HalfSfu<2> {
  static constexpr bool kIsPlainSum = false;

  static __device__ void make_words(Half2 (&words)[2][4], const char* /*table*/, int /*turn*/,
                                    int /*r*/, const float (&radians)[4]) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      float sin;
      float cos;
      __sincosf(radians[i], &sin, &cos);
      words[0][i] = pack_halves(cos, sin);
      const float2 kept = unpack_halves(mul2(words[0][i], pack_halves(kLossScale, kLossScale)));
      words[1][i] =
          pack_bytes(cos, sin, fmaf(cos, kLossScale, -kept.x), fmaf(sin, kLossScale, -kept.y));
    }
  }

  /// The word that multiplies a second word, from the factors of the cosine and the sine.
  static __device__ unsigned second_factors(float2 factors) {
    const float2 kept = unpack_halves(pack_halves(factors.x, factors.y));
    return pack_bytes((factors.x - kept.x) * kSumScale, (factors.y - kept.y) * kSumScale,
                      factors.x * (kSumScale / kLossScale), factors.y * (kSumScale / kLossScale));
  }

  static __device__ Complex<float> total(Complex<float> first, Complex<float> second) {
    return {fmaf(second.re, 1 / kSumScale, first.re), fmaf(second.im, 1 / kSumScale, first.im)};
  }

 private:
  static constexpr float kLossScale = 0x1p11F;
  /// Takes the largest weights, and their losses, to the top of a byte's range.
  static constexpr float kSumScale = 1 << (19 - kWeightTopExponent);
};

}  // namespace polytrig::fourier_sum
