// Phases on the tensor cores, then a float path and float sums.
#pragma once

#include "fourier_sum/skeletons/tensor_phases.cuh"

namespace polytrig::fourier_sum {

template <class Path, class Product>
struct TensorWorker {
  using Phases = TensorPhases<Path, Product>;

  static constexpr int kStep = Product::kStep;
  static constexpr int kSampleBytes = kTermBytes + sizeof(float);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kNeedsScale = true;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  static __device__ void stage(Staged staged, int slot, const Sample& sample, const Scale& scale) {
    Phases::stage(staged, slot, sample, scale, 0, 0);
    weights(staged)[slot] = sample.weight;
  }

  static __device__ void sum(const InputArrays& input, const Job& job) {
    constexpr int kColumnTiles = kStep / 8;
    Phases phases(input, job);
    const float2* weight_pairs = reinterpret_cast<float2*>(weights(job.staged)) + lane() % 4;
    float2 sums[2 * kRowTiles] = {};
#pragma unroll kUnroll
    for (int step = job.first_step; step < job.end_step; ++step) {
      float2 weight[kColumnTiles];
#pragma unroll
      for (int c = 0; c < kColumnTiles; ++c)
        weight[c] = weight_pairs[4 * (step * kColumnTiles + c)];
      phases.for_each_tile(step, [&](int r, int c, float4 phase) {
        Path::add(job.table, phase.x, weight[c].x, sums[2 * r]);
        Path::add(job.table, phase.z, weight[c].x, sums[2 * r + 1]);
        Path::add(job.table, phase.y, weight[c].y, sums[2 * r]);
        Path::add(job.table, phase.w, weight[c].y, sums[2 * r + 1]);
      });
    }

#pragma unroll
    for (int i = 0; i < 2 * kRowTiles; ++i) {
      const float2 total = {sum_over_quad(sums[i].x), sum_over_quad(sums[i].y)};
      if (lane() % 4 == 0) job.sums[8 * i + lane() / 4] = total;
    }
  }

 private:
  static __device__ float* weights(Staged staged) {
    return reinterpret_cast<float*>(staged.memory + staged.count * kTermBytes);
  }

  /// Four neighbouring lanes share a voxel and hold different samples.
  static __device__ float sum_over_quad(float value) {
    value += __shfl_xor_sync(~0U, value, 1);
    return value + __shfl_xor_sync(~0U, value, 2);
  }
};

}  // namespace polytrig::fourier_sum
