// Phases in double from an input that floats cannot hold. Only a sample's index and weight are
// staged: all lanes read the same k, which the first-level cache serves as well as shared memory.
#pragma once

#include "fourier_sum/skeletons/worker.cuh"

namespace polytrig::fourier_sum {

template <class Path>
struct DoubleWorker {
  struct Entry {
    int index;
    float weight;
  };

  static constexpr int kStep = 1;
  static constexpr int kSampleBytes = sizeof(Entry);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kNeedsScale = false;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  template <class Scale>
  static __device__ void stage(Staged staged, int slot, const Sample& sample, const Scale&) {
    reinterpret_cast<Entry*>(staged.memory)[slot] = {sample.index, sample.weight};
  }

  static __device__ void sum(const InputArrays& input, const Job& job) {
    constexpr int kVoxels = kTileVoxels / kLanes;
    const auto& given = input.unrounded;
    double3 x[kVoxels];
    float2 sums[kVoxels] = {};
#pragma unroll
    for (int v = 0; v < kVoxels; ++v) {
      const int voxel = min(job.first_voxel + v * kLanes + int(lane()), input.voxels - 1);
      x[v] = {given.x[voxel], given.y[voxel], given.z[voxel]};
    }

#pragma unroll kUnroll
    for (int step = job.first_step; step < job.end_step; ++step) {
      const Entry sample = reinterpret_cast<const Entry*>(job.staged.memory)[step];
      const double3 k = {__ldg(given.kx + sample.index), __ldg(given.ky + sample.index),
                         __ldg(given.kz + sample.index)};
#pragma unroll
      for (int v = 0; v < kVoxels; ++v) {
        const double turns = fma(k.x, x[v].x, fma(k.y, x[v].y, k.z * x[v].z));
        const auto phase = static_cast<float>((turns - rint(turns)) * Path::kUnitsPerTurn);
        Path::add(job.table, phase, sample.weight, sums[v]);
      }
    }

#pragma unroll
    for (int v = 0; v < kVoxels; ++v) job.sums[v * kLanes + lane()] = sums[v];
  }
};

}  // namespace polytrig::fourier_sum
