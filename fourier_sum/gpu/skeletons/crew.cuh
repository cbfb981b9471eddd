// A block's warps have roles. Each role has its own worker and its own share of the samples, so
// that different pipes are busy at once. A role's warps form crews of kGroups warps. A crew sums
// for one span of voxels at a time: each warp keeps a tile of the span in its registers, and the
// samples stream past them all.
//
// A worker is a class with these members:
//
//   kRunBytes, kTableBytes   the size of a packed run, and of its table in shared memory
//   kDithersVoxels           see totals.cuh
//   fill_table(table)        the whole block fills the table, once
//   pack(sample, run, slot)  one thread stores one sample in the form that add() reads
//   Voxels(arguments, first) a warp reads a tile, in the form that add() needs
//   Worker(table, voxels)    it takes up that tile
//   add(stage, runs)         it adds some packed runs to its sums
//   flush(store)             it calls store(voxel in the tile, column, sum), and clears its sums
#pragma once

#include "fourier_sum/gpu/skeletons/ring.cuh"
#include "fourier_sum/gpu/skeletons/totals.cuh"

namespace polytrig::fourier_sum {

/// A crew's stretch of runs, which starts and ends anywhere within a span. The crew takes its first
/// span last. Then all crews are at one of two places among the samples, and if those outgrow the
/// cache, they still come from memory only twice for all.
struct Stretch {
  int first_span, last_span;
  int first_run, last_end;

  /// The span after this one. After the first span, it is the one to begin with.
  __device__ int next(int span) const { return span == last_span ? first_span : span + 1; }
  __device__ int begin(int span) const { return span == first_span ? first_run : 0; }
  __device__ int end(int span, int runs) const { return span == last_span ? last_end : runs; }
};

/// With kHasPartners, two roles take the same whole spans, so each warp has a partner in the other
/// role that sums the same tiles. Whichever ends a tile second finishes it, and no kernel has to
/// join the totals. `lead` counts the tiles by which the first role's warp is ahead.
template <int kRoleIndex>
__device__ bool ends_tile_second(int* lead) {
  constexpr int kStep = kRoleIndex == 0 ? 1 : -1;
  int before = 0;
  __syncwarp();
  if (lane() == 0) {
    asm volatile("atom.acq_rel.cta.shared.add.s32 %0, [%1], %2;"
                 : "=r"(before)
                 : "r"(shared_address(lead)), "n"(kStep)
                 : "memory");
  }
  return __shfl_sync(kAllLanes, before, 0) * kStep < 0;
}

/// The role's table starts at kSharedOffset in shared memory, and its crews' rings follow.
template <class Work, int kRoleIndex, int kFirstWarp, int kRoleWarps, int kSharedOffset,
          int kHostRunBytes, int kHostTableBytes>
struct Role {
  using Worker = Work;
  static constexpr int kIndex = kRoleIndex;

  static __device__ bool has(int warp) {
    return kRoles == 1 || (warp >= kFirstWarp && warp < kFirstWarp + kRoleWarps);
  }

  static __device__ const char* table(const char* shared) { return shared + kSharedOffset; }

  /// The whole block calls this, and a barrier must follow.
  static __device__ void prepare(char* shared, int warp) {
    Worker::fill_table(shared + kSharedOffset);
    if (kIsResident) return;
    if (has(warp)) Stages::initialise(ring_memory(shared, warp), warp % kGroups);
    if (kHasPartners && kIndex == 0 && has(warp) && lane() == 0) *lead(shared, warp) = 0;
  }

  template <class Roles>
  static __device__ void sum(const Arguments& arguments, char* shared, int warp) {
    const RoleWork& work = arguments.roles[kIndex];
    // Neighbouring crews are in different blocks, so a small sum spreads over the whole GPU.
    const int crew = (warp - kFirstWarp) / kGroups * gridDim.x + blockIdx.x;
    const int member = warp % kGroups;
    const long long begin = crew * work.crew_runs;
    const long long all_runs = 1LL * arguments.spans * work.runs;
    if (begin >= all_runs) return;

    const long long end = min(begin + work.crew_runs, all_runs);
    const int first_span = begin / work.runs;
    const int last_span = (end - 1) / work.runs;
    const Stretch stretch{first_span, last_span,
                          static_cast<int>(begin - 1LL * first_span * work.runs),
                          static_cast<int>(end - 1LL * last_span * work.runs)};

    Stages ring(ring_memory(shared, warp), warp / kGroups, member);
    int copied_span = stretch.next(first_span);
    int copied_run = stretch.begin(copied_span);
    const auto request = [&] {
      if (ring.copies()) {
        // No stage reaches into the next span, and those after the last are empty.
        const int runs = min(kStageRuns, stretch.end(copied_span, work.runs) - copied_run);
        ring.copy(work.packed + 1LL * copied_run * Worker::kRunBytes, runs * Worker::kRunBytes);
        copied_run += runs;
        if (copied_run == stretch.end(copied_span, work.runs) && copied_span != first_span) {
          copied_span = stretch.next(copied_span);
          copied_run = stretch.begin(copied_span);
        }
      }
      ring.advance();
    };
#pragma unroll 1
    for (int i = 0; i < kStagesAhead; ++i) request();

    int span = first_span;
    do {
      span = stretch.next(span);
      const int first_voxel = span * kSpanVoxels + member * kTileVoxels;
      const int span_end = stretch.end(span, work.runs);
      int run = stretch.begin(span);
      const bool is_whole = kRoles == 1 && run == 0 && span_end == work.runs;
      Worker worker(table(shared), {arguments, first_voxel});
      prefetch_tile(arguments.x, first_voxel + (stretch.next(span) - span) * kSpanVoxels);
      bool is_first_flush = true;
      do {
        const int flush_end = min(run + arguments.flush_runs, span_end);
        do {
          request();
          worker.add(ring.wait(), min(kStageRuns, flush_end - run));
          ring.release();
          run += kStageRuns;
        } while (run < flush_end);
        Complex<Total>* const totals =
            span_totals(work, crew, span, span == first_span) + member * kTileVoxels * kColumns;
        if (is_first_flush) {
          worker.flush([&](int voxel, int column, auto sum) {
            totals[voxel * kColumns + column] = sum.template as<Total>();
          });
        } else {
          worker.flush([&](int voxel, int column, auto sum) {
            add_to_total(totals + voxel * kColumns + column, sum);
          });
        }
        is_first_flush = false;
      } while (run < span_end);
      if (kHasPartners ? ends_tile_second<kIndex>(lead(shared, warp)) : is_whole) {
        finish_tile<Roles>(arguments, crew, span, span == first_span, member);
      }
    } while (span != first_span);
  }

 private:
  static_assert(kFirstWarp % kGroups == 0 && kRoleWarps % kGroups == 0);
  static_assert(Worker::kRunBytes == kHostRunBytes && Worker::kTableBytes == kHostTableBytes,
                "the host reserves another amount of memory");

  static constexpr int kStageBytes = kStageRuns * Worker::kRunBytes;
  using Stages = Ring<kStageBytes>;

  static __device__ int* lead(char* shared, int warp) {
    return reinterpret_cast<int*>(shared) + (warp - kFirstWarp);
  }

  static __device__ char* ring_memory(char* shared, int warp) {
    constexpr int kRingBytes = kRingBarrierBytes + kRingStages * kStageBytes;
    return shared + kSharedOffset + Worker::kTableBytes +
           (warp - kFirstWarp) / kGroups * kRingBytes;
  }
};

template <class First, class... Others>
struct Team {
  using FirstRole = First;
  using LastRole = decltype((First{}, ..., Others{}));

  template <class Visit>
  static __device__ void for_each(Visit visit) {
    visit(First{});
    (visit(Others{}), ...);
  }
};

}  // namespace polytrig::fourier_sum
