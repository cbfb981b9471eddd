// Phases on the tensor cores, and then a path and sums on the ordinary pipes.
#pragma once

#include "fourier_sum/gpu/skeletons/phasor.cuh"
#include "fourier_sum/gpu/skeletons/tiles.cuh"

namespace polytrig::fourier_sum {

template <class Path, class Phases>
class TensorWorker {
  using Real = typename Path::Real;

  /// The weights of the two neighbouring samples that a lane has in a tile.
  struct alignas(2 * sizeof(Weight<Real>)) WeightPair {
    Weight<Real> of[2];
  };

 public:
  static constexpr int kRunBytes =
      Phases::kRunBytes + kRunSamples * kColumns * sizeof(Weight<Real>);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kDithersVoxels = false;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  static __device__ void pack(const Sample& sample, char* run, int slot) {
    const PhaseFormat format{sizeof(typename Phases::Phase) == 4 ? Path::kUnitsPerTurn : 1};
    const double dither =
        Phases::pack(sample, run, slot, format, kDithersPhasors ? sample.dither_turns() : 0);
    auto* weights = reinterpret_cast<Weight<Real>*>(run + Phases::kRunBytes);
    pack_weights<Real>(sample, dither, [&](int column, Weight<Real> weight) {
      weights[column * kRunSamples + slot] = weight;
    });
  }

  __device__ TensorWorker(const Arguments& arguments, const char* table, int first_voxel)
      : table_(table), phases_(arguments, first_voxel) {}

  __device__ void add(const char* run, int runs) {
#pragma unroll 1
    for (const char* end = run + runs * kRunBytes; run != end; run += kRunBytes) {
      const auto* pairs = reinterpret_cast<const WeightPair*>(run + Phases::kRunBytes) + lane() % 4;
      for_each_tile(phases_, run, [&](int step, int r, const auto& tile) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          const Phasor<Real> phasor = phasor_at<Path>(table_, tile[i]);
#pragma unroll
          for (int column = 0; column < kColumns; ++column) {
            const WeightPair pair = pairs[column * kRunSamples / 2 + 4 * step];
            add_term(sums_[2 * r + i / 2][column], pair.of[i % 2], phasor);
          }
        }
      });
    }
  }

  /// The four lanes of a quad share their voxels and hold different samples. Of each four voxels,
  /// each lane gathers the sum for one.
  template <class Store>
  __device__ void flush(Complex<Total>* totals, Store store) {
    constexpr int kRows = 2 * kRowTiles;
    Complex<Total>* own = totals + (8 * (lane() % 4) + lane() / 4) * kColumns;
#pragma unroll
    for (int i = 0; i < kRows; i += 4) {
#pragma unroll
      for (int column = 0; column < kColumns; ++column) {
        const auto take = [&](int row) {
          const Complex<Real> sum = sums_[row % kRows][column];
          sums_[row % kRows][column] = {};
          return sum;
        };
        const Complex<Real> low = exchange(take(i), take(i + 1), 1);
        const Complex<Real> high = exchange(take(i + 2), take(i + 3), 1);
        const Complex<Real> sum = exchange(low, high, 2);
        if (i + lane() % 4 < kRows) store(own + 8 * i * kColumns + column, sum);
      }
    }
  }

 private:
  /// Of two lanes that differ in `bit`, the lower gets the sum of their `first`s, and the upper
  /// that of their `second`s.
  static __device__ Complex<Real> exchange(Complex<Real> first, Complex<Real> second, int bit) {
    const bool is_upper = (lane() & bit) != 0;
    const auto part = [&](Real a, Real b) {
      return (is_upper ? b : a) + __shfl_xor_sync(kAllLanes, is_upper ? a : b, bit);
    };
    return {part(first.re, second.re), part(first.im, second.im)};
  }

  const char* table_;
  Phases phases_;
  Complex<Real> sums_[2 * kRowTiles][kColumns] = {};
};

}  // namespace polytrig::fourier_sum
