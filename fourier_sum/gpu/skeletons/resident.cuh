// With few samples a tile soon ends, so taking it up and finishing it weigh as much as its pairs.
// Then all the samples stay in shared memory, and each warp takes a tile through every role itself:
// it reads the voxels once, and its sums never leave its registers.
//
// Shared memory holds the counts of the block's tiles, the roles' tables, and then the roles' runs.
#pragma once

#include "fourier_sum/gpu/skeletons/tiles.cuh"
#include "fourier_sum/gpu/skeletons/totals.cuh"

namespace polytrig::fourier_sum {

/// A role's samples take whole runs of shared memory.
template <class Worker>
__device__ constexpr int resident_bytes(int samples) {
  return (samples + kRunSamples - 1) / kRunSamples * Worker::kRunBytes;
}

/// The whole block calls this, and a barrier must follow.
template <class Roles>
__device__ void load_samples(const Arguments& arguments, char* shared) {
  auto* target = reinterpret_cast<uint4*>(shared + kResidentOffset);
  Roles::for_each([&](auto role) {
    constexpr int kSamples = role.kIndex == 0 ? kFirstSamples : kSecondSamples;
    constexpr int kCount =
        resident_bytes<typename decltype(role)::Worker>(kSamples) / sizeof(uint4);
    const auto* source = reinterpret_cast<const uint4*>(arguments.roles[role.kIndex].packed);
    for (int i = threadIdx.x; i < kCount; i += kWarps * kLanes) target[i] = source[i];
    target += kCount;
  });
}

/// Takes the step with this number, counted from the start of the role's runs.
template <class Worker>
__device__ void add_step(Worker& worker, const char* runs, int step) {
  worker.add_step(runs + step / kRunSteps * Worker::kRunBytes, step % kRunSteps, step);
}

template <class Worker>
__device__ void add_alone(Worker& worker, const char* runs) {
  constexpr int kRuns = kFirstSamples / kRunSamples;
  worker.add(runs, kRuns);
  if constexpr (kFirstSamples % kRunSamples != 0) {
#pragma unroll
    for (int step = kRuns * kRunSteps; step < kFirstSamples / kStepSamples; ++step) {
      add_step(worker, runs, step);
    }
  }
}

/// Calls first(i) for each i below kFirsts and second(i) for each below kSeconds, mixed evenly.
template <int kFirsts, int kSeconds, class First, class Second>
__device__ void alternate(First first, Second second) {
  if constexpr (constexpr int kAll = kFirsts + kSeconds; kAll > 0) {
    const auto firsts_of = [&](int count) { return (count * kFirsts + kAll - 1) / kAll; };
#pragma unroll
    for (int i = 0; i < kAll; ++i) {
      if (firsts_of(i + 1) > firsts_of(i)) {
        first(firsts_of(i));
      } else {
        second(i - firsts_of(i));
      }
    }
  }
}

/// A slice is kFirstRuns runs of the first role and kSecondRuns of the second. Each pass of the
/// loop takes one step of every run in a slice.
template <int kSlices, int kFirstRuns, int kSecondRuns, class First, class Second>
__device__ void add_slices(First& first, Second& second, const char* first_runs,
                           const char* second_runs) {
#pragma unroll 1
  for (int pass = 0; pass < kSlices * kRunSteps; ++pass) {
    const int slice = kSlices == 1 ? 0 : pass / kRunSteps;
    const int step = pass - slice * kRunSteps;
    const char* firsts = first_runs + slice * kFirstRuns * First::kRunBytes;
    const char* seconds = second_runs + slice * kSecondRuns * Second::kRunBytes;
    alternate<kFirstRuns, kSecondRuns>(
        [&](int run) { first.add_step(firsts + run * First::kRunBytes, step, run); },
        [&](int run) { second.add_step(seconds + run * Second::kRunBytes, step, run); });
  }
}

/// Two roles have one column, and share their Voxels. If a role had a loop of its own, the warps
/// would all crowd into one role's pipes at a time. But a short loop is faster than a long one, so
/// the slices are the thinnest that have both roles. What they leave over comes after them: whole
/// runs, and then steps.
template <class First, class Second>
__device__ void add_interleaved(First& first, Second& second, const char* first_runs) {
  const char* second_runs = first_runs + resident_bytes<First>(kFirstSamples);
  constexpr int kFirstRuns = kFirstSamples / kRunSamples;
  constexpr int kSecondRuns = kSecondSamples / kRunSamples;
  constexpr int kFewerRuns = kFirstRuns < kSecondRuns ? kFirstRuns : kSecondRuns;
  constexpr int kSlices = kFewerRuns > 1 ? kFewerRuns : 1;
  add_slices<kSlices, kFirstRuns / kSlices, kSecondRuns / kSlices>(first, second, first_runs,
                                                                   second_runs);
  constexpr int kFirstLeft = kFirstRuns % kSlices, kSecondLeft = kSecondRuns % kSlices;
  add_slices<1, kFirstLeft, kSecondLeft>(
      first, second, first_runs + (kFirstRuns - kFirstLeft) * First::kRunBytes,
      second_runs + (kSecondRuns - kSecondLeft) * Second::kRunBytes);
  constexpr int kFirstDone = kFirstRuns * kRunSteps, kSecondDone = kSecondRuns * kRunSteps;
  alternate<kFirstSamples / kStepSamples - kFirstDone, kSecondSamples / kStepSamples - kSecondDone>(
      [&](int step) { add_step(first, first_runs, kFirstDone + step); },
      [&](int step) { add_step(second, second_runs, kSecondDone + step); });
}

/// Two scalar roles share their sums too. A scheduler stays with one warp for as long as it can, so
/// a long stretch of the second path would leave the first one's unit idle. Hence a short loop.
/// The second path comes first in it, as the compiler then keeps that unit busiest.
template <class FirstRole, class SecondRole>
__device__ void add_in_turns(typename FirstRole::Worker& worker, const char* shared) {
  using First = typename FirstRole::Worker;
  using Second = typename SecondRole::Worker;
  const auto* firsts = reinterpret_cast<const typename First::Packed*>(shared + kResidentOffset);
  const auto* seconds = reinterpret_cast<const typename Second::Packed*>(
      shared + kResidentOffset + resident_bytes<First>(kFirstSamples));
  constexpr int kOwn = kTurnSamples - 1;
#pragma unroll 2
  for (int turn = 0; turn < kSecondSamples; ++turn) {
    worker.template add_sample<typename Second::Path>(SecondRole::table(shared), seconds[turn]);
    const auto* own = firsts + kOwn * turn;
#pragma unroll
    for (int i = 0; i < kOwn; ++i) {
      worker.template add_sample<typename First::Path>(FirstRole::table(shared), own[i]);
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
    add_alone(first, shared + kResidentOffset);
    first.flush(keep);
  } else if constexpr (kTakesTurns) {
    add_in_turns<typename Roles::FirstRole, typename Roles::LastRole>(first, shared);
    first.flush(keep);
  } else {
    typename Roles::LastRole::Worker second(Roles::LastRole::table(shared), voxels);
    add_interleaved(first, second, shared + kResidentOffset);
    const auto take = [&](int i) { return first.take(i, 0) + second.take(i, 0); };
    add_quads(0, take, keep);
  }
}

/// The tiles are dealt out evenly to all the GPU's schedulers. A scheduler's next one goes to the
/// first of its warps that is free.
template <class Roles>
__device__ void sum_resident(const Arguments& arguments, char* shared, int warp) {
  using Worker = typename Roles::FirstRole::Worker;
  load_samples<Roles>(arguments, shared);
  constexpr int kQueues = kWarps % 4 == 0 ? 4 : 1;
  // Only the first lane's count matters. But all count, as that takes just one instruction.
  static_assert(kQueues * kLanes * sizeof(int) <= kTileCounterBytes);
  int* const count = reinterpret_cast<int*>(shared) + threadIdx.x % (kQueues * kLanes);
  if (warp < kQueues) *count = kWarps + warp;
  const int first_exponent = weight_exponent(arguments, 0);
  __syncthreads();

  for (int turn = warp;; turn = __shfl_sync(kAllLanes, turn, 0)) {
    const int tile = turn * gridDim.x + blockIdx.x;
    if (tile >= arguments.spans) return;
    turn = atomicAdd(count, kQueues);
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
