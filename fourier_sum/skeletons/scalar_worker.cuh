// Phases and sums on the ordinary pipes. Each lane owns voxels, and samples are broadcast.
#pragma once

#include "fourier_sum/skeletons/worker.cuh"

namespace polytrig::fourier_sum {

/// Three float operations. The samples are staged in the path's unit.
struct FloatPhases {
  using Coordinate = float;

  static __device__ float staged(float k, double units_per_turn) {
    return k * static_cast<float>(units_per_turn);
  }

  static __device__ float phase(float4 k, const float (&x)[3], double /*units_per_turn*/) {
    return fmaf(k.x, x[0], fmaf(k.y, x[1], k.z * x[2]));
  }
};

/// For phases too large for a float: the whole turns are dropped while still in double.
struct DoublePhases {
  using Coordinate = double;

  static __device__ float staged(float k, double /*units_per_turn*/) { return k; }

  static __device__ float phase(float4 k, const double (&x)[3], double units_per_turn) {
    const double turns = fma(double{k.x}, x[0], fma(double{k.y}, x[1], k.z * x[2]));
    return static_cast<float>((turns - rint(turns)) * units_per_turn);
  }
};

template <class Path, class Phases>
struct ScalarWorker {
  static constexpr int kStep = 1;
  static constexpr int kSampleBytes = sizeof(float4);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kNeedsScale = false;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  template <class Scale>
  static __device__ void stage(Staged staged, int slot, const Sample& sample, const Scale&) {
    const auto k = [&](int axis) { return Phases::staged(sample.k[axis], Path::kUnitsPerTurn); };
    reinterpret_cast<float4*>(staged.memory)[slot] = {k(0), k(1), k(2), sample.weight};
  }

  static __device__ void sum(const InputArrays& input, const Job& job) {
    constexpr int kVoxels = kTileVoxels / kLanes;
    typename Phases::Coordinate x[kVoxels][3];
    float2 sums[kVoxels] = {};
#pragma unroll
    for (int v = 0; v < kVoxels; ++v) {
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        x[v][axis] = load_coordinate(input, axis, job.first_voxel + v * kLanes + lane());
      }
    }

    const auto* samples = reinterpret_cast<const float4*>(job.staged.memory);
    // A sample at a time is an eighth of a tensor worker's step, so this loop unrolls further.
#pragma unroll(4 * kUnroll)
    for (int step = job.first_step; step < job.end_step; ++step) {
      const float4 k = samples[step];
#pragma unroll
      for (int v = 0; v < kVoxels; ++v) {
        Path::add(job.table, Phases::phase(k, x[v], Path::kUnitsPerTurn), k.w, sums[v]);
      }
    }

#pragma unroll
    for (int v = 0; v < kVoxels; ++v) job.sums[v * kLanes + lane()] = sums[v];
  }
};

}  // namespace polytrig::fourier_sum
