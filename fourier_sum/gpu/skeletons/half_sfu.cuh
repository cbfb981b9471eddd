// The special-function unit as a half path. A second word holds what the first one's halves lost.
#pragma once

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

  static __device__ void make_words(Half2 (&words)[kWords][4], const char* /*table*/, int /*step*/,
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

}  // namespace polytrig::fourier_sum
