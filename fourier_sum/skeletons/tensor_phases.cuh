// The phases of many voxels and samples as one matrix product of halves. Each axis takes four of
// its 16 terms. With x split in two parts and k in three,
//
//   x k = x1 k1 + x2 k1 + x1 k2 + x1 k3     (up to 2^-22 of it)
//
// A fixed-point phase has little room for whole turns and no use for k3, so there the last term is
// -round(x / g) round(g k) instead, for a constant g. That is a whole number of turns, and it takes
// a phase of P turns down to about the root of P.
//
// The fourth axis, on which all voxels agree, adds an origin and an offset to a sample's phases.
#pragma once

#include "fourier_sum/skeletons/products.cuh"
#include "fourier_sum/skeletons/scale.cuh"

namespace polytrig::fourier_sum {

/// kTurnGrid is g, for k scaled to below 1; with 0, whole turns stay.
template <class Path, class Product, int kTurnGrid = 0>
class TensorPhases {
 public:
  static __device__ void stage(Staged staged, int slot, const Sample& sample, const Scale& scale,
                               float origin, float offset) {
    uint2 terms[4];
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      terms[axis] =
          sample_terms(times_power_of_two(sample.k[axis], -exponent_above(scale.largest[axis])));
    }
    terms[3] = {pack(origin / kOriginFactor, offset), pack(offset - round_to_half(offset), 0)};
    Product::store(staged.memory, slot, terms);
  }

  __device__ TensorPhases(const InputArrays& input, const Job& job) : memory_(job.staged.memory) {
    const Scale scale = chunk_scale();
    const int axis = lane() % 4;
    const unsigned largest = axis == 0   ? scale.largest[0]
                             : axis == 1 ? scale.largest[1]
                                         : scale.largest[2];
    const auto row_terms = [&](int row) {
      const float x = load_coordinate(input, axis, job.first_voxel + row);
      // Along an axis on which every k is 0, the phase range puts no bound on x.
      const uint2 terms =
          voxel_terms(largest == 0 ? 0 : times_power_of_two(x, exponent_above(largest)));
      return axis < 3 ? terms : uint2{pack(kOriginFactor, 1), pack(1, 0)};
    };
#pragma unroll
    for (int r = 0; r < kRowTiles; ++r) {
      const uint2 upper = row_terms(16 * r + lane() / 4);
      const uint2 lower = row_terms(16 * r + lane() / 4 + 8);
      voxels_[r] = {upper.x, lower.x, upper.y, lower.y};
    }
  }

  template <class Visit>
  __device__ void for_each_tile(int step, Visit visit) {
    product_.multiply(voxels_, memory_, step, visit);
  }

 private:
  /// The part of the path's unit that goes to x, so that with phases of some tens of turns x and k
  /// are of like size, and their small parts stay clear of the halves' underflow.
  static constexpr float kVoxelFactor = (1 << floor_log2(Path::kUnitsPerTurn) / 2) / 4.0F;
  static constexpr double kSampleFactor = Path::kUnitsPerTurn / kVoxelFactor;
  /// Tensor cores round toward zero, which shrinks a float phase by about this much on average.
  static constexpr double kTruncationLoss = kTurnGrid == 0 ? 0x1p-24 : 0;
  /// kMagic is the product of two halves, of which this is one.
  static constexpr float kOriginFactor = 4096;

  static __device__ uint2 voxel_terms(float x) {
    const float scaled = x * kVoxelFactor;
    float last = scaled;
    if constexpr (kTurnGrid != 0) last = rintf(x * (1.0F / kTurnGrid)) * kVoxelFactor;
    return {pack(scaled, scaled - round_to_half(scaled)), pack(scaled, last)};
  }

  static __device__ uint2 sample_terms(float k) {
    constexpr float kHigh = kSampleFactor;
    constexpr float kLow = kSampleFactor * (1 + kTruncationLoss) - kHigh;
    const float high = k * kHigh;
    const float low = fmaf(k, kLow, fmaf(k, kHigh, -high));
    const float first = round_to_half(high);
    const float second = round_to_half(high - first + low);
    const float last = kTurnGrid == 0 ? high - first - second + low : -rintf(k * kTurnGrid) * kHigh;
    return {pack(first, first), pack(second, last)};
  }

  uint4 voxels_[kRowTiles];
  const char* memory_;
  Product product_;
};

}  // namespace polytrig::fourier_sum
