// The polynomial in half precision, two samples an instruction. Whole turns are dropped in float.
#pragma once

#include "fourier_sum/skeletons/half.cuh"
#include "fourier_sum/skeletons/worker.cuh"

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
class HalfPolynomial {
 public:
  static constexpr double kUnitsPerTurn = 1;
  static constexpr float kPhaseOrigin = 0;
  static constexpr int kTurnGrid = 0;
  static constexpr int kOffsetBits = 16;
  static constexpr int kTableBytes = 0;
  static constexpr bool kPairsSamples = true;

  static __device__ void fill_table(char* /*table*/) {}

  __device__ void add(const char* /*table*/, float4 phase, uint2 weights) {
    const Half2 upper = pack(fraction(phase.x), fraction(phase.y));
    const Half2 lower = pack(fraction(phase.z), fraction(phase.w));
    const Half2 upper_square = mul2(upper, upper);
    const Half2 lower_square = mul2(lower, lower);
    sums_ = mma({Cosine::at(upper_square), Cosine::at(lower_square),
                 mul2(Sine::at(upper_square), upper), mul2(Sine::at(lower_square), lower)},
                weights, sums_);
  }

  __device__ float4 total() const { return sums_; }

 private:
  static __device__ float fraction(float turns) {
    return turns - __fadd_rn(__fadd_rn(turns, kMagic), -kMagic);
  }

  float4 sums_;
};

}  // namespace polytrig::fourier_sum
