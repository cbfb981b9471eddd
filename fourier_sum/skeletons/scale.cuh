// Half precision spans few decades, so tensor operands are scaled by the largest values of the
// chunk at hand. The factors are powers of two: the input's units cannot change a result's bits.
#pragma once

#include "fourier_sum/skeletons/worker.cuh"

namespace polytrig::fourier_sum {

/// The bits of the largest |kx|, |ky|, |kz| and weight, which order as the values do.
struct Scale {
  unsigned largest[4];
};

constexpr int kWeightAxis = 3;

/// The least e for which the value with these bits is below 2^e.
__device__ inline int exponent_above(unsigned bits) {
  int exponent;
  frexpf(__uint_as_float(bits), &exponent);
  return exponent;
}

/// In two steps, since the exponent may lie beyond a float's. Far cheaper than ldexpf.
__device__ inline float times_power_of_two(float value, int exponent) {
  const auto power = [](int e) { return __int_as_float((127 + e) << 23); };
  return value * power(exponent >> 1) * power(exponent - (exponent >> 1));
}

__device__ inline Scale* warp_scales() {
  __shared__ Scale scales[kWarps];
  return scales;
}

/// Each warp surveys its part of the chunk. After a barrier, chunk_scale() gives the whole.
__device__ inline void survey_chunk(const InputArrays& input, int first, int count) {
  float largest[4] = {};
#pragma unroll 2
  for (int i = threadIdx.x; i < count; i += kThreads) {
    const Sample sample = load_sample(input, first + i);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
      largest[axis] = fmaxf(largest[axis], fabsf(sample.k[axis]));
    largest[kWeightAxis] = fmaxf(largest[kWeightAxis], sample.weight);
  }
  Scale scale;
#pragma unroll
  for (int axis = 0; axis < 4; ++axis)
    scale.largest[axis] = warp_max(__float_as_uint(largest[axis]));
  if (lane() == 0) warp_scales()[threadIdx.x / kLanes] = scale;
}

/// A whole warp must call this.
__device__ inline Scale chunk_scale() {
  Scale scale = warp_scales()[min(lane(), kWarps - 1)];
#pragma unroll
  for (int axis = 0; axis < 4; ++axis) scale.largest[axis] = warp_max(scale.largest[axis]);
  return scale;
}

}  // namespace polytrig::fourier_sum
