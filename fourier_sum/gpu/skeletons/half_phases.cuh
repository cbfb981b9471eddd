// The phases of many voxels and samples as a matrix product of halves. With x and k split into
// halves of falling size, each axis takes three terms of the product:
//
//   x k = x1 k1 + x2 k1 + x1 k2     (up to 2^-21 of it)
//
// With up to three axes there is room for a fourth term, x1 k3. A fixed-point phase has little room
// for whole turns and no use for k3, so there that term is -round(x / g) round(g k) instead, for a
// constant g. It is a whole number of turns, and takes a phase of P turns down to about root P.
//
// Three more terms add the fixed-point origin, the sample's dither and the voxel's. Without an
// origin, its term adds the dither's low bits, which reach below the phase's last place.
#pragma once

#include "fourier_sum/gpu/skeletons/tiles.cuh"
#include "fourier_sum/gpu/skeletons/totals.cuh"

namespace polytrig::fourier_sum {

/// kTurnGrid is g; with 0, whole turns stay.
template <class Product, bool kWithVoxelDither = false, int kTurnGrid = 0>
class HalfPhases {
  static constexpr int kAxisTerms = kAxes <= 3 ? 4 : 3;
  /// Lane t of a quad holds the axes t, t + 4 and so on. The constant terms stand in the place of
  /// the first missing axis, or, if none is missing, one in each lane.
  static constexpr int kLaneAxes = (kAxes + 3) / 4;
  static constexpr bool kSpreadsConstants = kAxes % 4 == 0;
  /// The number of products, each of depth 16, that make one tile.
  static constexpr int kLayers = (kAxisTerms * kLaneAxes + (kSpreadsConstants ? 1 : 0) + 3) / 4;

 public:
  using Phase = float;
  static constexpr bool kIsByWarpgroup = Product::kIsByWarpgroup;
  static constexpr bool kDithersVoxels = kWithVoxelDither;
  static constexpr int kRunBytes = kLayers * kRunSteps * kBlockBytes;
  /// How far a fixed-point phase falls short on average. Tensor cores add in quarters of a unit, or
  /// in halves before sm_90 and on consumer GPUs, and then truncate.
  static constexpr double kTruncatedUnits = kAddsInQuarters ? 0.375 : 0.25;

  /// Returns the dither, in turns, as it was rounded.
  static __device__ double pack(const Sample& sample, char* run, int slot, PhaseFormat format,
                                double dither_turns) {
    const double units = format.units_per_turn;
    const float dither = round_to_half(static_cast<float>(dither_turns * units / kDitherFactor));
    const auto lost = static_cast<float>(dither_turns * units - double{dither} * kDitherFactor);
    const float low = format.is_fixed_point ? 0 : round_to_half(lost / kOriginFactor);
    const Terms constants = {
        format.is_fixed_point ? kMagic / kOriginFactor : low, dither,
        kDithersVoxels ? static_cast<float>(kVoxelDitherStepTurns * units) : 0};
    Half2 columns[kLayers][4][2];
#pragma unroll
    for (int t = 0; t < 4; ++t) {
      gather<false>(
          t, constants, [&](int axis) { return sample_terms(sample, axis, format); },
          [&](int layer, int which, Half2 word) { columns[layer][t][which] = word; });
    }
#pragma unroll
    for (int layer = 0; layer < kLayers; ++layer) {
      char* block = run + (layer * kRunSteps + slot / 8) * kBlockBytes;
      Product::store_column(block, slot % 8, columns[layer]);
    }
    return (double{dither} * kDitherFactor + double{low} * kOriginFactor) / units;
  }

  __device__ HalfPhases(const Arguments& arguments, int first_voxel) {
    float dither = 0;
#pragma unroll
    for (int i = 0; i < 2 * kRowTiles; ++i) {
      // The lanes of a quad share out the work of their next four voxels' dithers.
      if (i % 4 == 0) dither = voxel_dither_steps(first_voxel + 8 * i + own_voxel());
      const Terms constants = {kOriginFactor, kDitherFactor,
                               kDithersVoxels ? __shfl_sync(kAllLanes, dither, i % 4, 4) : 0};
      const auto axis_terms = [&](int axis) {
        return voxel_terms(voxel_coordinate(arguments.x, axis, first_voxel + lane() / 4, 8 * i),
                           arguments.balance);
      };
      gather<true>(lane() % 4, constants, axis_terms, [&](int layer, int which, Half2 word) {
        voxels_[i / 2][layer][i % 2 + 2 * which] = word;
      });
    }
  }

  __device__ void tile(float (&phases)[4], const char* run, int step, int r) const {
#pragma unroll
    for (int layer = 0; layer < kLayers; ++layer) {
      Product::add(phases, voxels_[r][layer], run + (layer * kRunSteps + step) * kBlockBytes);
    }
  }

  /// This also waits for every product that was started before.
  __device__ const auto& row(const char* run, int r) {
    Product::pin(voxels_[r]);
    Product::open();
    Product::template start<false>(row_, voxels_[r][0], run, 0);
#pragma unroll
    for (int layer = 1; layer < kLayers; ++layer) {
      Product::template start<true>(row_, voxels_[r][layer], run, layer * kRunSteps * kBlockBytes);
    }
    Product::close();
    Product::wait();
    Product::pin(row_);
    return row_;
  }

 private:
  struct Terms {
    float values[4];
  };

  /// These constants are the products of two halves, one on the voxel's side and one on the
  /// sample's. The dither's is odd, so that dithers differ in more bits than a half has.
  static constexpr float kOriginFactor = 256;
  static constexpr float kDitherFactor = 113 / 8.0F;
  static constexpr float kWholeTurnFactor = 256;
  static constexpr bool kDropsTurns = kTurnGrid != 0;
  static_assert(!kDropsTurns || kAxisTerms == 4);

  /// Calls keep(layer, which, word) for what lane t of a quad holds of one voxel or sample. A term
  /// that is not needed is 0 on the sample's side, so the voxel's side need not clear it.
  template <bool kIsVoxel, class AxisTerms, class Keep>
  static __device__ void gather(int t, Terms constants, AxisTerms axis_terms, Keep keep) {
    float terms[4 * kLayers] = {};
#pragma unroll
    for (int i = 0; i < kLaneAxes; ++i) {
      const int axis = 4 * i + t;
      const Terms own = axis_terms(min(axis, kAxes - 1));
#pragma unroll
      for (int j = 0; j < kAxisTerms; ++j) {
        const bool is_constant = axis == kAxes && j < (kDithersVoxels ? 3 : 2);
        terms[kAxisTerms * i + j] = is_constant                ? constants.values[j]
                                    : axis < kAxes || kIsVoxel ? own.values[j]
                                                               : 0;
      }
    }
    if constexpr (kSpreadsConstants) {
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        if (t == j) terms[4 * kLayers - 1] = constants.values[j];
      }
    }
#pragma unroll
    for (int i = 0; i < 2 * kLayers; ++i) {
      keep(i / 2, i % 2, pack_halves(terms[2 * i], terms[2 * i + 1]));
    }
  }

  static __device__ Terms voxel_terms(Coordinate x, float balance) {
    const float first = round_to_half(static_cast<float>(x) * balance);
    const auto second = static_cast<float>(fma(x, Coordinate{balance}, -Coordinate{first}));
    constexpr float kCellMagic = kMagic * kWholeTurnFactor;
    const float cell =
        fmaf(static_cast<float>(x), kWholeTurnFactor / max(kTurnGrid, 1), kCellMagic) - kCellMagic;
    return {first, second, first, kDropsTurns ? cell : first};
  }

  static __device__ Terms sample_terms(const Sample& sample, int axis, PhaseFormat format) {
    // Tensor cores round toward zero, which shrinks a float phase by about this much on average.
    const double growth = format.is_fixed_point ? 1 : 1 + 0x1p-24 * (0.5 + 0.65 * kLayers);
    const double k = sample.k(axis);
    const double scaled = k * format.units_per_turn * growth * sample.arguments.inverse_balance;
    const float first = round_to_half(static_cast<float>(scaled));
    const float second = round_to_half(static_cast<float>(scaled - first));
    double last = scaled - first - second;
    if constexpr (kDropsTurns) {
      // A float phase that shares its voxels with a fixed-point one keeps its turns.
      const double turns = format.is_fixed_point ? rint(k * kTurnGrid) : 0;
      last = -turns * format.units_per_turn / kWholeTurnFactor;
    }
    return {first, first, second, static_cast<float>(last)};
  }

  Half2 voxels_[kRowTiles][kLayers][4];
  /// The compiler takes wgmma to read its results too, so fresh ones each time would all stay live.
  float row_[kRunSteps][4] = {};
};

}  // namespace polytrig::fourier_sum
