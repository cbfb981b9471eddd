#pragma once

namespace polytrig::fourier_sum {

constexpr int kLanes = 32;

__device__ inline int lane() { return threadIdx.x % kLanes; }

/// The shuffle shows the compiler that all lanes agree. Loops on this value then count as
/// convergent, and what follows them keeps its addresses in uniform registers.
__device__ inline int warp_index() { return __shfl_sync(~0U, threadIdx.x / kLanes, 0); }

/// The sum over this lane and those below it.
__device__ inline int warp_running_sum(int value) {
  for (int distance = 1; distance < kLanes; distance *= 2) {
    const int below = __shfl_up_sync(~0U, value, distance);
    if (lane() >= distance) value += below;
  }
  return value;
}

#if __CUDA_ARCH__ >= 800
__device__ inline unsigned warp_max(unsigned value) { return __reduce_max_sync(~0U, value); }
__device__ inline unsigned warp_sum(unsigned value) { return __reduce_add_sync(~0U, value); }
#else
__device__ inline unsigned warp_max(unsigned value) {
  for (int bit = 1; bit < kLanes; bit *= 2) value = max(value, __shfl_xor_sync(~0U, value, bit));
  return value;
}

__device__ inline unsigned warp_sum(unsigned value) {
  for (int bit = 1; bit < kLanes; bit *= 2) value += __shfl_xor_sync(~0U, value, bit);
  return value;
}
#endif

}  // namespace polytrig::fourier_sum
