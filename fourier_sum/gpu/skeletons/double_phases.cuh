// The phases of many voxels and samples as a matrix product of doubles, which only data-centre GPUs
// do quickly. One more axis, on which all voxels agree, adds the sample's dither and the
// fixed-point origin. It comes last, so the origin rounds the phase only once.
#pragma once

#include "fourier_sum/gpu/skeletons/tiles.cuh"

namespace polytrig::fourier_sum {

class DoublePhases {
  /// The number of products, each of depth 4, that make one tile.
  static constexpr int kLayers = kAxes / 4 + 1;

  /// Beside the origin, a dither is a whole number of units. This factor gives it a fraction, so
  /// that it also dithers the rounding. To the origin it adds only whole turns.
  static constexpr double kLastAxis = 1 + 0x1p-10;

 public:
  using Phase = double;
  static constexpr bool kIsByWarpgroup = false;
  static constexpr bool kDithersVoxels = false;
  static constexpr int kRunBytes = kLayers * kRunSteps * kBlockBytes;
  static constexpr double kTruncatedUnits = 0;

  /// Returns the dither, in turns, as it was rounded.
  static __device__ double pack(const Sample& sample, char* run, int slot, PhaseFormat format,
                                double dither_turns) {
    const double origin = format.is_fixed_point ? kDoubleMagic : 0;
    const double constant = fma(dither_turns, format.units_per_turn / kLastAxis, origin);
#pragma unroll
    for (int axis = 0; axis < 4 * kLayers; ++axis) {
      auto* layer = reinterpret_cast<double*>(run + axis / 4 * kRunSteps * kBlockBytes);
      layer[4 * slot + axis % 4] = axis < kAxes    ? sample.k(axis) * format.units_per_turn
                                   : axis == kAxes ? constant
                                                   : 0;
    }
    return (constant - origin) * kLastAxis / format.units_per_turn;
  }

  __device__ DoublePhases(const Arguments& arguments, int first_voxel) {
#pragma unroll
    for (int i = 0; i < 2 * kRowTiles; ++i) {
#pragma unroll
      for (int layer = 0; layer < kLayers; ++layer) {
        const int axis = 4 * layer + lane() % 4;
        const double x =
            voxel_coordinate(arguments.x, min(axis, kAxes - 1), first_voxel + lane() / 4, 8 * i);
        voxels_[i / 2][layer][i % 2] = axis < kAxes ? x : kLastAxis;
      }
    }
  }

  __device__ void tile(double (&phases)[4], const char* run, int step, int r) const {
#pragma unroll
    for (int layer = 0; layer < kLayers; ++layer) {
      const char* block = run + (layer * kRunSteps + step) * kBlockBytes;
      add_product(phases, voxels_[r][layer], reinterpret_cast<const double*>(block)[lane()]);
    }
  }

 private:
  static __device__ void add_product(double (&tile)[4], const double (&a)[2], double b) {
    if constexpr (kArchitecture >= 90) {
      asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
          " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
          : "+d"(tile[0]), "+d"(tile[1]), "+d"(tile[2]), "+d"(tile[3])
          : "d"(a[0]), "d"(a[1]), "d"(b));
    } else {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(tile[2 * half]), "+d"(tile[2 * half + 1])
            : "d"(a[half]), "d"(b));
      }
    }
  }

  double voxels_[kRowTiles][kLayers][2];
};

}  // namespace polytrig::fourier_sum
