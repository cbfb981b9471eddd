// Phases and weighted sums on the tensor cores, with a half-precision path between them.
//
// A coarse path's errors are harmless when they are independent, but regular inputs repeat a few
// phases thousands of times, and then they add up. So each sample's phase gets a pseudo-random
// offset, and its weight turns back by the same angle. The complex weight costs nothing, because
// the sum is a matrix product anyway.
//
// A half path has:
//   kUnitsPerTurn, kTableBytes, fill_table()   as a float path
//   kPhaseOrigin    a constant that it wants added to each phase
//   kTurnGrid       see tensor_phases.cuh
//   kOffsetBits     offsets are multiples of 2^-kOffsetBits turns
//   kPairsSamples   whether a register of its values holds two samples, or a cosine and a sine
//   add()           adds a tile of 16 voxels and 8 samples
//   total()         the sums, in the layout of mma's c
#pragma once

#include "fourier_sum/skeletons/tensor_phases.cuh"

namespace polytrig::fourier_sum {

template <class Path, class Product>
struct HalfWorker {
  using Phases = TensorPhases<Path, Product, Path::kTurnGrid>;

  static constexpr int kStep = Product::kStep;
  static constexpr int kSampleBytes = kTermBytes + 2 * sizeof(Half2);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kNeedsScale = true;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  static __device__ void stage(Staged staged, int slot, const Sample& sample, const Scale& scale) {
    const float turns = offset_turns(sample.index);
    Phases::stage(staged, slot, sample, scale, Path::kPhaseOrigin,
                  turns * static_cast<float>(Path::kUnitsPerTurn));

    const float weight = times_power_of_two(sample.weight, weight_exponent(scale));
    float sine;
    float cosine;
    __sincosf(static_cast<float>(kTwoPi) * turns, &sine, &cosine);
    store_weight(staged, slot, 0, pack(weight * cosine, weight * sine));
    store_weight(staged, slot, 1, pack(-weight * sine, weight * cosine));
  }

  static __device__ void sum(const InputArrays& input, const Job& job) {
    constexpr int kColumnTiles = kStep / 8;
    Phases phases(input, job);
    const uint2* fragments = weights(job.staged) + lane();
    Path tiles[kRowTiles] = {};
    // The lanes of the six unused columns keep these zeros, which cost the tensor cores less
    // energy.
    uint2 weight[kColumnTiles] = {};
#pragma unroll kUnroll
    for (int step = job.first_step; step < job.end_step; ++step) {
#pragma unroll
      for (int c = 0; c < kColumnTiles; ++c) {
        if (lane() < kWeightLanes) weight[c] = fragments[(step * kColumnTiles + c) * kWeightLanes];
      }
      phases.for_each_tile(
          step, [&](int r, int c, float4 phase) { tiles[r].add(job.table, phase, weight[c]); });
    }

    const int exponent = -weight_exponent(chunk_scale());
    const auto unscaled = [&](float re, float im) {
      return float2{times_power_of_two(re, exponent), times_power_of_two(im, exponent)};
    };
    if (lane() % 4 != 0) return;
#pragma unroll
    for (int r = 0; r < kRowTiles; ++r) {
      const float4 total = tiles[r].total();
      job.sums[16 * r + lane() / 4] = unscaled(total.x, total.y);
      job.sums[16 * r + lane() / 4 + 8] = unscaled(total.z, total.w);
    }
  }

 private:
  /// Column 0 of mma's b makes the real sum and column 1 the imaginary one. Four lanes hold each.
  static constexpr int kWeightLanes = 8;

  /// Scales the largest weight to the top of the halves' range.
  static __device__ int weight_exponent(const Scale& scale) {
    return 15 - exponent_above(scale.largest[kWeightAxis]);
  }

  /// Within a quarter turn of 0, by a multiplicative hash.
  static __device__ float offset_turns(unsigned index) {
    unsigned hash = (index + 1) * 0x9e3779b1U;
    hash = (hash ^ (hash >> 15)) * 0x85ebca6bU;
    return static_cast<float>(static_cast<int>(hash) >> (33 - Path::kOffsetBits)) /
           (1 << Path::kOffsetBits);
  }

  static __device__ uint2* weights(Staged staged) {
    return reinterpret_cast<uint2*>(staged.memory + staged.count * kTermBytes);
  }

  /// `factors` multiply the sample's cosine (low half) and its sine (high half).
  static __device__ void store_weight(Staged staged, unsigned slot, int column, Half2 factors) {
    uint2* fragment = weights(staged) + slot / 8 * kWeightLanes + 4 * column + slot % 8 / 2;
    if constexpr (Path::kPairsSamples) {
      auto* halves = reinterpret_cast<unsigned short*>(fragment) + slot % 2;
      halves[0] = factors & 0xffffU;
      halves[2] = factors >> 16;
    } else {
      reinterpret_cast<Half2*>(fragment)[slot % 2] = factors;
    }
  }
};

}  // namespace polytrig::fourier_sum
