// With few samples a tile soon ends, so taking it up and finishing it weigh as much as its pairs.
// Then all the samples stay in shared memory, and each warp takes a tile through every role itself:
// it reads the voxels once, and its sums never leave its registers.
//
// Shared memory holds the count of the block's tiles, the roles' tables, and then the roles' runs.
#pragma once

#include "fourier_sum/gpu/skeletons/tiles.cuh"
#include "fourier_sum/gpu/skeletons/totals.cuh"

namespace polytrig::fourier_sum {

/// The whole block calls this, and a barrier must follow.
template <class Roles>
__device__ void load_samples(const Arguments& arguments, char* shared) {
  auto* target = reinterpret_cast<uint4*>(shared + kResidentOffset);
  Roles::for_each([&](auto role) {
    constexpr int kRuns = role.kIndex == 0 ? kFirstRuns : kSecondRuns;
    constexpr int kCount = kRuns * decltype(role)::Worker::kRunBytes / sizeof(uint4);
    const auto* source = reinterpret_cast<const uint4*>(arguments.roles[role.kIndex].packed);
    for (int i = threadIdx.x; i < kCount; i += kWarps * kLanes) target[i] = source[i];
    target += kCount;
  });
}

/// Two roles' runs alternate as evenly as they can. Of the first `count`, the first role has these.
__device__ constexpr int first_role_runs(int count) {
  constexpr int kRuns = kFirstRuns + kSecondRuns;
  return (count * kFirstRuns + kRuns - 1) / kRuns;
}

/// Two roles have one column, and share their Voxels. Each pass of the loop takes one step of every
/// run. If a role had a loop of its own, the warps would all crowd into one role's pipes at a time.
template <class First, class Second>
__device__ void add_interleaved(First& first, Second& second, const typename First::Voxels& voxels,
                                const char* runs) {
  const auto add_step = [&](auto& worker, const char* own_runs, int index, int step) {
    const char* run = own_runs + index * worker.kRunBytes;
#pragma unroll
    for (int r = 0; r < kRowTiles; ++r) {
      float phases[4] = {};
      voxels.tile(phases, run, step, r);
      worker.add_tile(run, step, r, phases, index);
    }
  };
#pragma unroll 1
  for (int step = 0; step < kRunSteps; ++step) {
#pragma unroll
    for (int i = 0; i < kFirstRuns + kSecondRuns; ++i) {
      const int before = first_role_runs(i);
      if (first_role_runs(i + 1) > before) {
        add_step(first, runs, before, step);
      } else {
        add_step(second, runs + kFirstRuns * First::kRunBytes, i - before, step);
      }
    }
  }
}

/// Calls keep(voxel in the tile, column, sum).
template <class Roles, class Keep>
__device__ void sum_tile(const Arguments& arguments, const char* shared, int first_voxel,
                         Keep keep) {
  using First = typename Roles::FirstRole::Worker;
  const typename First::Voxels voxels(arguments, first_voxel);
  First first(Roles::FirstRole::table(shared), voxels);
  if constexpr (kRoles == 1) {
    first.add(shared + kResidentOffset, kFirstRuns);
    first.flush(keep);
  } else {
    typename Roles::LastRole::Worker second(Roles::LastRole::table(shared), voxels);
    add_interleaved(first, second, voxels, shared + kResidentOffset);
    const auto take = [&](int i) { return first.take(i, 0) + second.take(i, 0); };
    add_quads(0, take, keep);
  }
}

/// The blocks take turns at the tiles, and a block's next one goes to the first warp that is free.
template <class Roles>
__device__ void sum_resident(const Arguments& arguments, char* shared, int warp) {
  using Worker = typename Roles::FirstRole::Worker;
  load_samples<Roles>(arguments, shared);
  if (threadIdx.x == 0) *reinterpret_cast<int*>(shared) = kWarps;
  const int first_exponent = weight_exponent(arguments, 0);
  __syncthreads();

  for (int turn = warp;; turn = __shfl_sync(kAllLanes, turn, 0)) {
    const int tile = turn * gridDim.x + blockIdx.x;
    if (tile >= arguments.spans) return;
    if (lane() == 0) {
      asm volatile("atom.shared.inc.u32 %0, [%1], -1;" : "=r"(turn) : "r"(shared_address(shared)));
    }
    const int first_result = tile * kTileVoxels;
    prefetch_tile(arguments.x, first_result + 2 * kWarps * gridDim.x * kTileVoxels);
    // The last tile overlaps the one before it, so that no load needs a check.
    const int first = min(first_result, arguments.x.count - kTileVoxels);
    sum_tile<Roles>(arguments, shared, first, [&](int row, int column, auto sum) {
      const int voxel = first + row;
      const Complex<Given> result =
          unscaled(without_dither<Worker>(sum.template as<Total>(), voxel),
                   kColumns == 1 ? first_exponent : weight_exponent(arguments, column));
      Complex<Given>* target = result_address(arguments.out, voxel, column);
      if (voxel >= first_result && (kColumns == 1 || column < arguments.out.columns)) {
        *target = result;
      }
    });
  }
}

}  // namespace polytrig::fourier_sum
