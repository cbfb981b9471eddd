// The polynomial in half precision, two samples an instruction. Whole turns are dropped in float.
#pragma once

#include "fourier_sum/gpu/skeletons/tiles.cuh"

namespace polytrig::fourier_sum {

/// The bits of a polynomial's coefficients, lowest power first.
template <unsigned kFirst, unsigned... kRest>
struct Horner {
  static __device__ Half2 at(Half2 x) {
    constexpr Half2 kCoefficient = kFirst << 16 | kFirst;
    if constexpr (sizeof...(kRest) == 0) {
      return kCoefficient;
    } else {
      return fma2(Horner<kRest...>::at(x), x, kCoefficient);
    }
  }
};

/// Sine and Cosine are polynomials in the square of a phase within half a turn of 0.
template <class Sine, class Cosine>
struct HalfPolynomial {
  static constexpr int kWords = 1;
  static constexpr bool kIsPlainSum = true;
  static constexpr bool kPairsSamples = true;
  static constexpr int kTableBytes = 0;

  static __device__ void fill_table(char* /*table*/) {}
  static __device__ PhaseFormat format() { return {1}; }
  static __device__ double lag_turns(double /*truncated_units*/) { return 0; }

  static __device__ void make_words(Half2 (&words)[1][4], const char* /*table*/, int /*turn*/,
                                    int /*r*/, const float (&turns)[4]) {
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      const Half2 x = pack_halves(fraction(turns[i]), fraction(turns[i + 1]));
      const Half2 square = mul2(x, x);
      words[0][i] = Cosine::at(square);
      words[0][i + 1] = mul2(Sine::at(square), x);
    }
  }

  static __device__ Complex<float> total(Complex<float> first, Complex<float> /*second*/) {
    return first;
  }

 private:
  static __device__ float fraction(float turns) {
    return turns - __fadd_rn(__fadd_rn(turns, kMagic), -kMagic);
  }
};

}  // namespace polytrig::fourier_sum
