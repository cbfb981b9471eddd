// Two ways to multiply voxels' terms by samples' terms on the tensor cores. Each has:
//
//   kStep           the samples of one multiplication
//   store()         puts a sample's terms in shared memory, from one uint2 for each axis
//   multiply()      calls visit(row tile, column tile, phases) for each 16 x 8 tile of one step,
//                   with the phases in the layout of mma's c
#pragma once

#include "fourier_sum/skeletons/half.cuh"
#include "fourier_sum/skeletons/worker.cuh"

namespace polytrig::fourier_sum {

constexpr int kRowTiles = kTileVoxels / 16;
constexpr int kTermBytes = 4 * sizeof(uint2);

/// mma.sync, from sm_80 on.
struct WarpProduct {
  static constexpr int kStep = 8;

  static __device__ void store(char* memory, int slot, const uint2 (&terms)[4]) {
    auto* target = reinterpret_cast<uint4*>(memory + slot * kTermBytes);
    target[0] = {terms[0].x, terms[0].y, terms[1].x, terms[1].y};
    target[1] = {terms[2].x, terms[2].y, terms[3].x, terms[3].y};
  }

  template <class Visit>
  __device__ void multiply(const uint4 (&voxels)[kRowTiles], const char* memory, int step,
                           Visit visit) {
    const uint2 samples = reinterpret_cast<const uint2*>(memory)[step * kLanes + lane()];
#pragma unroll
    for (int r = 0; r < kRowTiles; ++r) visit(r, 0, mma(voxels[r], samples, float4{}));
  }
};

/// wgmma, on sm_90a alone. Four neighbouring warps must call it with the same samples, which it
/// reads straight from shared memory.
struct WarpgroupProduct {
  static constexpr int kStep = 16;

  /// wgmma reads blocks of 8 samples by 8 terms.
  static __device__ void store(char* memory, int slot, const uint2 (&terms)[4]) {
    auto* target = reinterpret_cast<uint4*>(memory + slot / 8 * 2 * kBlockBytes) + slot % 8;
    target[0] = {terms[0].x, terms[1].x, terms[2].x, terms[3].x};
    target[8] = {terms[0].y, terms[1].y, terms[2].y, terms[3].y};
  }

  template <class Visit>
  __device__ void multiply(const uint4 (&voxels)[kRowTiles], const char* memory, int step,
                           Visit visit) {
    // The start, the way to the next terms and the way to the next samples, in units of 16 bytes.
    const unsigned start = (__cvta_generic_to_shared(memory) & 0x3ffff) / 16;
    const unsigned low = start + step * (kStep * kTermBytes / 16) + (kBlockBytes / 16 << 16);
    const auto descriptor = static_cast<unsigned long long>(2 * kBlockBytes / 16) << 32 | low;
#pragma unroll
    for (int r = 0; r < kRowTiles; ++r) {
      asm volatile(
          "wgmma.fence.sync.aligned;\n"
          "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16"
          " {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9, %10, %11}, %12, 0, 1, 1, 0;\n"
          "wgmma.commit_group.sync.aligned;\n"
          "wgmma.wait_group.sync.aligned 0;"
          : "+f"(left_.x), "+f"(left_.y), "+f"(left_.z), "+f"(left_.w), "+f"(right_.x),
            "+f"(right_.y), "+f"(right_.z), "+f"(right_.w)
          : "r"(voxels[r].x), "r"(voxels[r].y), "r"(voxels[r].z), "r"(voxels[r].w),
            "l"(descriptor));
      visit(r, 0, left_);
      visit(r, 1, right_);
    }
  }

 private:
  static constexpr int kBlockBytes = 128;

  /// The compiler takes wgmma to read its results too, so fresh ones each time would all stay live.
  float4 left_{}, right_{};
};

}  // namespace polytrig::fourier_sum
