// The tensor cores' matrix products, and how their operands lie in registers and shared memory.
//
// A tile is a 16 x 8 result, spread over a warp. With g = lane / 4 and t = lane % 4, a lane holds
//
//   tile[0], tile[1]: row g, columns 2t and 2t + 1        tile[2], tile[3]: the same of row g + 8
//
// A product of halves has a depth of 16, of which a lane holds four, in two words:
//
//   a[0], a[2]: its words of row g       a[1], a[3]: those of row g + 8       b: those of column g
#pragma once

#include "fourier_sum/gpu/skeletons/half.cuh"
#include "fourier_sum/gpu/skeletons/inputs.cuh"

namespace polytrig::fourier_sum {

constexpr int kRowTiles = kTileVoxels / 16;
/// A step is the eight samples of one tile of phases.
constexpr int kRunSteps = kRunSamples / kStepSamples;
/// The right-hand operand of one tile.
constexpr int kBlockBytes = 256;

/// mma.sync, from sm_80 on: each warp loads its operands, and multiplies by itself.
struct WarpProduct {
  static constexpr bool kIsByWarpgroup = false;

  static __device__ Half2& word(char* block, int column, int t, int which) {
    return reinterpret_cast<Half2*>(block)[8 * column + 2 * t + which];
  }

  /// All of a column's words, [t][which], in two wide stores.
  static __device__ void store_column(char* block, int column, const Half2 (&words)[4][2]) {
    auto* target = reinterpret_cast<uint4*>(&word(block, column, 0, 0));
    target[0] = {words[0][0], words[0][1], words[1][0], words[1][1]};
    target[1] = {words[2][0], words[2][1], words[3][0], words[3][1]};
  }

  /// tile += a b
  static __device__ void add(float (&tile)[4], const Half2 (&a)[4], const char* block) {
    const uint2 b = reinterpret_cast<const uint2*>(block)[lane()];
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(tile[0]), "+f"(tile[1]), "+f"(tile[2]), "+f"(tile[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.x), "r"(b.y));
  }
};

/// The wgmma instruction for a row of tiles, whose text the host writes for each length.
template <int kTiles>
struct WarpgroupInstruction;

/// wgmma, on sm_90a alone. Four neighbouring warps multiply in the background by the same blocks,
/// which the tensor cores read straight from shared memory.
struct WarpgroupProduct {
  static constexpr bool kIsByWarpgroup = true;

  static __device__ Half2& word(char* block, int column, int t, int which) {
    return reinterpret_cast<Half2*>(block)[32 * which + 4 * column + t];
  }

  static __device__ void store_column(char* block, int column, const Half2 (&words)[4][2]) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      *reinterpret_cast<uint4*>(&word(block, column, 0, i)) = {words[0][i], words[1][i],
                                                               words[2][i], words[3][i]};
    }
  }

  /// Starts tiles = a b, or tiles += a b, where b is a row of blocks at `offset` in a run. With
  /// `in_bytes`, each word of a and b is four 8-bit floats.
  template <bool kAdds, int kTiles>
  static __device__ void start(float (&tiles)[kTiles][4], const Half2 (&a)[4], const char* run,
                               int offset, bool in_bytes = false) {
    // In units of 16 bytes: the start, the way to a column's second words, and to the next block.
    const unsigned low = (shared_address(run) >> 4) + (offset / 16 + (kBlockBytes / 32 << 16));
    const auto descriptor = static_cast<unsigned long long>(kBlockBytes / 16) << 32 | low;
    if (in_bytes) {
      WarpgroupInstruction<kTiles>::template start_bytes<kAdds>(tiles, a, descriptor);
    } else {
      WarpgroupInstruction<kTiles>::template start_halves<kAdds>(tiles, a, descriptor);
    }
  }

  /// These two enclose calls of start().
  static __device__ void open() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
  static __device__ void close() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

  /// Until every product that was started has ended.
  static __device__ void wait() { asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory"); }

  /// The compiler does not know that products run in the background. This keeps it from moving
  /// the reads or writes of these registers across the call.
  static __device__ void pin(float& value) { asm volatile("" : "+f"(value)); }
  static __device__ void pin(Half2& value) { asm volatile("" : "+r"(value)); }

  template <class Item, int kCount>
  static __device__ void pin(Item (&items)[kCount]) {
#pragma unroll
    for (Item& item : items) pin(item);
  }
};

/// Of each 32 voxels, the one whose sum add_quads() gives to this lane.
__device__ inline int own_voxel() { return 8 * (lane() % 4) + lane() / 4; }

/// Of two lanes that differ in `bit`, the lower gets the sum of their `first`s, and the upper that
/// of their `second`s.
template <class Real>
__device__ Complex<Real> exchange(Complex<Real> first, Complex<Real> second, int bit) {
  const bool is_upper = (lane() & bit) != 0;
  const auto part = [&](Real a, Real b) {
    return (is_upper ? b : a) + __shfl_xor_sync(kAllLanes, is_upper ? a : b, bit);
  };
  return {part(first.re, second.re), part(first.im, second.im)};
}

/// The four lanes of a quad share their voxels, and take(i) is a lane's part of the sum for its
/// i-th. Of each four voxels, a lane gathers one sum, and calls keep(voxel, column, sum).
template <class Take, class Keep>
__device__ void add_quads(int column, Take take, Keep keep) {
  constexpr int kRows = 2 * kRowTiles;
#pragma unroll
  for (int i = 0; i < kRows; i += 4) {
    const auto low = exchange(take(i), take(i + 1), 1);
    const auto high = i + 2 < kRows ? exchange(take(i + 2), take(i + 3), 1) : low;
    const auto sum = exchange(low, high, 2);
    if (i + lane() % 4 < kRows) keep(8 * i + own_voxel(), column, sum);
  }
}

/// How a path wants a sample's phases.
struct PhaseFormat {
  double units_per_turn;
  /// A large constant is added, so that the low bits of the result count units.
  bool is_fixed_point = false;
};

/// Calls visit(row tile, phases) for each tile of one step.
template <class Phases, class Visit>
__device__ void for_each_tile_of_step(Phases& phases, const char* run, int step, Visit visit) {
#pragma unroll
  for (int r = 0; r < kRowTiles; ++r) {
    typename Phases::Phase tile[4] = {};
    phases.tile(tile, run, step, r);
    visit(r, tile);
  }
}

/// Calls visit(step, row tile, phases) for each tile of one run. `Phases` has a type Phase, and
/// makes either one tile() at a time, or a warpgroup's row() of all the run's steps.
template <class Phases, class Visit>
__device__ void for_each_tile(Phases& phases, const char* run, Visit visit) {
  if constexpr (Phases::kIsByWarpgroup) {
#pragma unroll
    for (int r = 0; r < kRowTiles; ++r) {
      const auto& row = phases.row(run, r);
#pragma unroll
      for (int step = 0; step < kRunSteps; ++step) visit(step, r, row[step]);
    }
  } else {
#pragma unroll(kUnroll < kRunSteps ? 1 << floor_log2(kUnroll) : kRunSteps)
    for (int step = 0; step < kRunSteps; ++step) {
      for_each_tile_of_step(phases, run, step,
                            [&](int r, const auto& tile) { visit(step, r, tile); });
    }
  }
}

}  // namespace polytrig::fourier_sum
