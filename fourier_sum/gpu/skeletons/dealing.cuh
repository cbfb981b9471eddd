// Shares out one block's samples among the roles. The first role is the most accurate, so it has
// the first claim to the heavy samples: a path's error goes with the root of the sum of its squared
// weights. Otherwise the roles take turns as evenly as they can, because a long stretch of a
// trajectory would let one path's errors add up.
//
// Samples are dealt in lots of kLotSamples: a run, or less if they are resident.
#pragma once

#include "fourier_sum/gpu/skeletons/inputs.cuh"

namespace polytrig::fourier_sum {

struct Rank {
  int place;       ///< Of this thread's sample: heavy ones first, and else in the input's order.
  int heavy_lots;  ///< The lots that the heavy samples then fill.
};

/// The heavy samples are those of as many binades of weight, from the top one down, as `room`
/// samples can hold. The whole block calls this.
__device__ inline Rank rank_by_weight(int exponent, bool exists, int room) {
  static_assert(kRoles == 1 || kPackThreads == kLanes * kLanes, "a lane stands for each warp");
  __shared__ int top;
  __shared__ int binade_counts[kLanes];
  __shared__ int heavy_counts[kLanes];
  if (threadIdx.x < kLanes) binade_counts[threadIdx.x] = 0;
  if (threadIdx.x == 0) top = exponent;
  __syncthreads();
  atomicMax(&top, exponent);
  __syncthreads();
  const int depth = min(top - exponent, kLanes - 1);
  if (exists) atomicAdd(binade_counts + depth, 1);
  __syncthreads();

  const bool fits = warp_running_sum(binade_counts[lane()]) <= room;
  const int heavy_binades = max(__popc(__ballot_sync(kAllLanes, fits)), 1);
  const bool is_heavy = exists && depth < heavy_binades;
  const unsigned heavy_lanes = __ballot_sync(kAllLanes, is_heavy);
  if (lane() == 0) heavy_counts[threadIdx.x / kLanes] = __popc(heavy_lanes);
  __syncthreads();

  const int running = warp_running_sum(heavy_counts[lane()]);
  const int heavy = __shfl_sync(kAllLanes, running, kLanes - 1);
  const int heavy_before =
      __shfl_sync(kAllLanes, running, threadIdx.x / kLanes) - __popc(heavy_lanes >> lane());
  return {is_heavy ? heavy_before : heavy + static_cast<int>(threadIdx.x) - heavy_before,
          (heavy + kLotSamples - 1) / kLotSamples};
}

struct Destination {
  int role;   ///< -1 for a thread past the last lot.
  int place;  ///< Among the role's samples.
};

/// Where this thread's sample goes. The whole block calls this.
__device__ inline Destination deal(const Arguments& arguments, int sample) {
  // These two count the lots that are still on offer: in the blocks before, and in this one.
  int before = blockIdx.x * (kPackThreads / kLotSamples);
  const int samples = kIsResident ? kFirstSamples + kSecondSamples : arguments.k.count;
  int offered = min(kPackThreads / kLotSamples, (samples + kLotSamples - 1) / kLotSamples - before);
  const bool exists = threadIdx.x < offered * kLotSamples;
  const auto quota_of = [&](int role) {
    const int share = arguments.roles[role].share;
    return lots_taken(before + offered, share) - lots_taken(before, share);
  };

  Rank rank{static_cast<int>(threadIdx.x), 0};
  if constexpr (kRoles > 1) {
    const int exponent = exponent_above(given_weight(arguments.weights, sample, 0));
    rank = rank_by_weight(exponent, exists, quota_of(0) * kLotSamples);
  }
  if (!exists) return {-1};

  const int slot = rank.place % kLotSamples;
  int lot = rank.place / kLotSamples;
  int heavy = rank.heavy_lots;
#pragma unroll
  for (int role = 0; role + 1 < kRoles; ++role) {
    const int own_before = lots_taken(before, arguments.roles[role].share);
    const int own = quota_of(role);
    const int own_heavy = min(own, heavy);
    // The role takes `quota` of the `size` lots of the sample's class.
    const bool is_heavy = lot < heavy;
    const int in_class = is_heavy ? lot : lot - heavy;
    const int size = is_heavy ? heavy : offered - heavy;
    const int quota = is_heavy ? own_heavy : own - own_heavy;
    const int taken_in_class = in_class * quota / size;
    const int taken = taken_in_class + (is_heavy ? 0 : own_heavy);
    if ((in_class + 1) * quota >= (taken_in_class + 1) * size) {
      return {role, (own_before + taken) * kLotSamples + slot};
    }
    before -= own_before;
    offered -= own;
    heavy -= own_heavy;
    lot -= taken;
  }
  return {kRoles - 1, (before + lot) * kLotSamples + slot};
}

}  // namespace polytrig::fourier_sum
