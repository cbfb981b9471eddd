// Lanes and warps, and the overlap of one kernel's start with the end of the one before.
#pragma once

#include "generated/shape.cuh"

namespace polytrig::fourier_sum {

constexpr int kLanes = 32;
constexpr unsigned kAllLanes = ~0U;

__device__ inline int lane() { return threadIdx.x % kLanes; }

/// The shuffle shows the compiler that all lanes agree. Loops on this value then count as
/// convergent, and what follows them keeps its addresses in uniform registers.
__device__ inline int warp_index() { return __shfl_sync(kAllLanes, threadIdx.x / kLanes, 0); }

/// The sum over this lane and those below it.
__device__ inline int warp_running_sum(int value) {
  for (int distance = 1; distance < kLanes; distance *= 2) {
    const int below = __shfl_up_sync(kAllLanes, value, distance);
    if (lane() >= distance) value += below;
  }
  return value;
}

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// From sm_90 on, a kernel may start while the one before it still runs, which hides the time of
/// its launch. It must call wait_for_previous_kernel() before it touches what that one uses.
__device__ inline void let_next_kernel_start() {
  if constexpr (kArchitecture >= 90) asm volatile("griddepcontrol.launch_dependents;");
}

__device__ inline void wait_for_previous_kernel() {
  if constexpr (kArchitecture >= 90) asm volatile("griddepcontrol.wait;" ::: "memory");
}

}  // namespace polytrig::fourier_sum
