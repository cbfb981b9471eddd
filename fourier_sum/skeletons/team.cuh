// The warps of a block form a team of roles. Each role has a worker, some of the warps and a share
// of the samples, so that the roles keep different pipes busy at once.
//
// A block covers kGroups tiles of voxels. A role's warps divide into these groups, and the warps
// of a group divide the role's samples into slices.
#pragma once

#include "fourier_sum/skeletons/scale.cuh"

namespace polytrig::fourier_sum {

/// The role takes kShare / kShareParts of the samples that the roles before it leave.
template <class Work, int kWarpCount, int kShare>
struct Role {
  using Worker = Work;
  static constexpr int kWarps = kWarpCount;

  static __device__ unsigned samples_of(unsigned count) {
    return (count / kSampleQuantum * kShare + kShareParts / 2) / kShareParts * kSampleQuantum;
  }
};

/// Shared memory, as far as the roles before have left it.
struct TeamMemory {
  char* tables;
  Staged staged;
};

template <class First, class... Others>
struct Team {
  using Worker = typename First::Worker;
  static constexpr int kTableBytes = (Worker::kTableBytes + ... + Others::Worker::kTableBytes);
  static constexpr bool kIsLast = sizeof...(Others) == 0;
  static constexpr bool kNeedsScale = Worker::kNeedsScale || !kIsLast;

  /// The first role's.
  static __device__ Staged own_samples(TeamMemory memory) {
    const Staged all = memory.staged;
    return {all.memory, kIsLast ? all.count : First::samples_of(all.count)};
  }

  static __device__ void fill_tables(char* tables) {
    Worker::fill_table(tables);
    if constexpr (!kIsLast) Team<Others...>::fill_tables(tables + Worker::kTableBytes);
  }

  /// Deals the sample of this rank to a role, given that the first `heavy_runs` runs of ranks hold
  /// the heavy samples. An earlier role has the first claim to those. Within a class, the roles
  /// take turns as evenly as they can: a long stretch of a trajectory would let one path's errors
  /// add up.
  static __device__ void stage(TeamMemory memory, unsigned rank, unsigned heavy_runs,
                               const Sample& sample, const Scale& scale) {
    const Staged own = own_samples(memory);
    if constexpr (kIsLast) {
      Worker::stage(own, rank, sample, scale);
    } else {
      const unsigned own_runs = own.count / kSampleQuantum;
      const unsigned own_heavy = min(own_runs, heavy_runs);
      const bool is_heavy = rank / kSampleQuantum < heavy_runs;
      // This role takes `quota` of the `size` runs of the sample's class.
      const unsigned run = rank / kSampleQuantum - (is_heavy ? 0 : heavy_runs);
      const unsigned size =
          is_heavy ? heavy_runs : memory.staged.count / kSampleQuantum - heavy_runs;
      const unsigned quota = is_heavy ? own_heavy : own_runs - own_heavy;
      const unsigned taken = run * quota / size;
      const unsigned before = (taken + (is_heavy ? 0 : own_heavy)) * kSampleQuantum;
      if ((run + 1) * quota >= (taken + 1) * size) {
        Worker::stage(own, before + rank % kSampleQuantum, sample, scale);
      } else {
        Team<Others...>::stage(remainder(memory), rank - before, heavy_runs - own_heavy, sample,
                               scale);
      }
    }
  }

  /// The work of the team's warp number `warp`, whose group's tile starts at `first_voxel`.
  static __device__ void sum(const InputArrays& input, TeamMemory memory, int warp, int first_voxel,
                             float2* sums) {
    if constexpr (!kIsLast) {
      if (warp >= First::kWarps) {
        return Team<Others...>::sum(input, remainder(memory), warp - First::kWarps, first_voxel,
                                    sums);
      }
    }
    constexpr int kSlices = First::kWarps / kGroups;
    const Staged own = own_samples(memory);
    const int steps = own.count / Worker::kStep;
    const int slice = kSlices == 1 ? 0 : warp / kGroups;
    Worker::sum(input, {memory.tables, own, steps * slice / kSlices, steps * (slice + 1) / kSlices,
                        first_voxel, sums});
  }

 private:
  static_assert(First::kWarps % kGroups == 0);
  static_assert(Worker::kSampleBytes <= kMaxSampleBytes, "the host reserves too little memory");

  static __device__ TeamMemory remainder(TeamMemory memory) {
    const Staged own = own_samples(memory);
    return {memory.tables + Worker::kTableBytes,
            {own.memory + own.count * Worker::kSampleBytes, memory.staged.count - own.count}};
  }
};

}  // namespace polytrig::fourier_sum
