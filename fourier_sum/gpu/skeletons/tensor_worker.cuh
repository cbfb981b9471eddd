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
  using Voxels = Phases;
  static constexpr int kRunBytes =
      Phases::kRunBytes + kRunSamples * kColumns * sizeof(Weight<Real>);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kDithersVoxels = Phases::kDithersVoxels;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  static __device__ void pack(const Sample& sample, char* run, int slot) {
    const PhaseFormat format{sizeof(typename Phases::Phase) == 4 ? Path::kUnitsPerTurn : 1};
    const double dither =
        Phases::pack(sample, run, slot, format, kDithersPhasors ? dither_turns(sample.index) : 0);
    auto* weights = reinterpret_cast<Weight<Real>*>(run + Phases::kRunBytes);
    pack_weights<Real>(sample, dither, [&](int column, Weight<Real> weight) {
      weights[column * kRunSamples + slot] = weight;
    });
  }

  __device__ TensorWorker(const char* table, const Voxels& voxels)
      : table_(table), phases_(voxels) {}

  __device__ void add(const char* run, int runs) {
#pragma unroll 1
    for (const char* end = run + runs * kRunBytes; run != end; run += kRunBytes) {
      for_each_tile(phases_, run,
                    [&](int step, int r, const auto& tile) { add_tile(run, step, r, tile); });
    }
  }

  __device__ void add_step(const char* run, int step, int /*turn*/) {
    for_each_tile_of_step(phases_, run, step,
                          [&](int r, const auto& tile) { add_tile(run, step, r, tile); });
  }

  template <class Store>
  __device__ void flush(Store store) {
#pragma unroll
    for (int column = 0; column < kColumns; ++column) {
      const auto part = [&](int i) { return take(i, column); };
      add_quads(column, part, store);
    }
  }

  /// This lane's part of the sum for its i-th voxel. Clears it.
  __device__ Complex<Real> take(int i, int column) {
    const Complex<Real> sum = sums_[i][column];
    sums_[i][column] = {};
    return sum;
  }

 private:
  template <class Phase>
  __device__ void add_tile(const char* run, int step, int r, const Phase (&phases)[4]) {
    const auto* pairs = reinterpret_cast<const WeightPair*>(run + Phases::kRunBytes) + lane() % 4;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Phasor<Real> phasor = phasor_at<Path>(table_, phases[i]);
#pragma unroll
      for (int column = 0; column < kColumns; ++column) {
        const WeightPair pair = pairs[column * kRunSamples / 2 + 4 * step];
        add_term(sums_[2 * r + i / 2][column], pair.of[i % 2], phasor);
      }
    }
  }

  const char* table_;
  Phases phases_;
  Complex<Real> sums_[2 * kRowTiles][kColumns] = {};
};

}  // namespace polytrig::fourier_sum
