// Orders a chunk's samples with the heavy ones first, so that the first role, the most accurate,
// can take them: a path's error goes with the root of the sum of its squared weights. Within each
// of the two classes the input's order stays, so the result is the same on every run.
#pragma once

#include "fourier_sum/skeletons/scale.cuh"

namespace polytrig::fourier_sum {

template <bool kSeveralRoles>
class Ranking {
 public:
  /// The whole block calls this, before the barrier that completes the chunk's scale.
  static __device__ void reset() {
    if (threadIdx.x < kLanes) binade_counts()[threadIdx.x] = 0;
  }

  /// The whole block calls this. The heavy samples are those of as many binades of weight, from the
  /// top one down, as `room` samples can hold.
  __device__ Ranking(const InputArrays& input, int first, int count, const Scale& scale, int room) {
    const int runs = (count + kLanes - 1) / kLanes;
    const int top = exponent_field(scale.largest[kWeightAxis]);
    const auto depth_in = [&](int run) {
      const int i = run * kLanes + lane();
      const float weight = i < count ? load_weight(input, first + i) : 0;
      return top - exponent_field(__float_as_uint(weight));
    };
#pragma unroll 1
    for (int run = warp_index(); run < runs; run += kWarps) {
      atomicAdd(binade_counts() + min(depth_in(run), kLanes - 1), 1);
    }
    __syncthreads();

    const bool fits = warp_running_sum(binade_counts()[lane()]) <= room;
    const int heavy_binades = max(__popc(__ballot_sync(~0U, fits)), 1);
#pragma unroll 1
    for (int run = warp_index(); run < runs; run += kWarps) {
      const unsigned mask = __ballot_sync(~0U, depth_in(run) < heavy_binades);
      if (lane() == 0) heavy_masks()[run] = mask;
    }
    __syncthreads();
    heavy_ = heavy_before(runs);
  }

  __device__ int heavy() const { return heavy_; }

  /// The place of this lane's sample in a run of 32. A whole warp calls this.
  __device__ int rank(int run) const {
    const unsigned mask = heavy_masks()[run];
    const int before = heavy_before(run) + __popc(mask & ((1U << lane()) - 1));
    return (mask >> lane() & 1) != 0 ? before : heavy_ + run * kLanes + lane() - before;
  }

 private:
  static __device__ int exponent_field(unsigned bits) { return bits >> 23; }

  static __device__ int* binade_counts() {
    __shared__ int counts[kLanes];
    return counts;
  }

  static __device__ unsigned* heavy_masks() {
    __shared__ unsigned masks[kMaxChunkSamples / kLanes];
    return masks;
  }

  static __device__ int heavy_before(int run) {
    unsigned count = 0;
#pragma unroll
    for (int i = 0; i < kMaxChunkSamples / kLanes; i += kLanes) {
      if (i + lane() < run) count += __popc(heavy_masks()[i + lane()]);
    }
    return warp_sum(count);
  }

  int heavy_;
};

/// A single role takes the samples as they come.
template <>
class Ranking<false> {
 public:
  static __device__ void reset() {}
  __device__ Ranking(const InputArrays&, int /*first*/, int /*count*/, const Scale&, int /*room*/) {
  }
  __device__ int heavy() const { return 0; }
  __device__ int rank(int run) const { return run * kLanes + lane(); }
};

}  // namespace polytrig::fourier_sum
