// A worker for one column that takes its weights in polar form. A weight's angle joins the phase,
// which costs the tensor cores nothing. What is left is real, so a term takes two FMAs, not four.
//
// A real weight cannot cancel a dither. So the eight samples that a lane has in a run share theirs,
// and their sum is turned back as a whole.
//
// Its path is one as in phasor.cuh, but its phase is a whole number of units within half a turn.
#pragma once

#include "fourier_sum/gpu/skeletons/double_phases.cuh"
#include "fourier_sum/gpu/skeletons/phasor.cuh"

namespace polytrig::fourier_sum {

template <class Path>
class PolarWorker {
  static constexpr int kLaneSamples = 2 * kRunSteps;

  /// For the lanes that have the same place in their quads.
  struct alignas(16) Magnitudes {
    float of[kLaneSamples];
  };

  struct Weights {
    Magnitudes magnitudes[4];
    Complex<float> backs[4];  ///< exp(-i dither)
  };

  using Sums = Complex<float>[2 * kRowTiles];

 public:
  using Voxels = DoublePhases;
  static constexpr int kRunBytes = DoublePhases::kRunBytes + sizeof(Weights);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kDithersVoxels = false;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  static __device__ void pack(const Sample& sample, char* run, int slot) {
    auto& weights = *reinterpret_cast<Weights*>(run + DoublePhases::kRunBytes);
    const int t = slot % 8 / 2;
    const Complex<double> weight = sample.weight<double>(0);
    double magnitude = weight.re;
    double turns = 0;
    if constexpr (kDithersPhasors) {
      // Samples that share a dither have nothing else in common but its address.
      const char* back = reinterpret_cast<const char*>(weights.backs + t);
      const double dither = dither_turns((back - sample.arguments.roles[0].packed) / 8);
      if (slot == 2 * t) weights.backs[t] = unit_vector<float>(-dither);
      magnitude = hypot(weight.re, weight.im);
      turns = dither + atan2(weight.im, weight.re) / kTwoPi;
    }
    weights.magnitudes[t].of[slot / 8 * 2 + slot % 2] = static_cast<float>(magnitude);
    DoublePhases::pack(sample, run, slot, {Path::kUnitsPerTurn, true}, turns);
  }

  __device__ PolarWorker(const char* table, const Voxels& voxels)
      : table_(table), phases_(voxels) {}

  __device__ void add(const char* run, int runs) {
#pragma unroll 1
    for (const char* end = run + runs * kRunBytes; run != end; run += kRunBytes) {
      if constexpr (kDithersPhasors) {
        Sums parts;
        // Adding to -0 changes no number, so the first term takes only a multiplication.
#pragma unroll
        for (Complex<float>& part : parts) part = {-0.0F, -0.0F};
        add_run(parts, run);
#pragma unroll
        for (int i = 0; i < 2 * kRowTiles; ++i) {
          add_term(sums_[i], weights_of(run).backs[lane() % 4], {parts[i].re, parts[i].im});
        }
      } else {
        add_run(sums_, run);
      }
    }
  }

  template <class Store>
  __device__ void flush(Store store) {
    const auto part = [&](int i) { return sums_[i]; };
    add_quads(0, part, store);
#pragma unroll
    for (Complex<float>& sum : sums_) sum = {};
  }

 private:
  static __device__ const Weights& weights_of(const char* run) {
    return *reinterpret_cast<const Weights*>(run + DoublePhases::kRunBytes);
  }

  __device__ void add_run(Sums& sums, const char* run) {
    const Magnitudes& magnitudes = weights_of(run).magnitudes[lane() % 4];
    for_each_tile(phases_, run, [&](int step, int r, const auto& tile) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        add_term(sums[2 * r + i / 2], magnitudes.of[2 * step + i % 2],
                 Path::at(table_, __double2loint(tile[i]), i));
      }
    });
  }

  const char* table_;
  DoublePhases phases_;
  Sums sums_ = {};
};

}  // namespace polytrig::fourier_sum
