// Phases and sums on the ordinary pipes. Each lane owns voxels, and samples are broadcast.
#pragma once

#include "fourier_sum/gpu/skeletons/phasor.cuh"

namespace polytrig::fourier_sum {

/// A sample's side of a plain dot product: in the path's unit for floats, in turns for doubles.
template <class Real>
struct DotProduct {
  using Term = Real;
  Real k[kAxes + (kDithersPhasors ? 1 : 0)];

  /// Returns the dither, in turns, as it was rounded.
  __device__ double pack(const Sample& sample, double path_units_per_turn) {
    const double units = sizeof(Real) == sizeof(float) ? path_units_per_turn : 1;
#pragma unroll
    for (int axis = 0; axis < kAxes; ++axis) k[axis] = static_cast<Real>(sample.k(axis) * units);
    if constexpr (!kDithersPhasors) {
      return 0;
    } else {
      k[kAxes] = static_cast<Real>(dither_turns(sample.index) * units);
      return k[kAxes] / units;
    }
  }

  __device__ Real phase(const Real (&x)[kAxes]) const {
    constexpr int kLast = kAxes - 1;
    Real sum = k[kLast] * x[kLast];
    if constexpr (kDithersPhasors) sum = fma(k[kLast], x[kLast], k[kAxes]);
#pragma unroll
    for (int axis = kLast - 1; axis >= 0; --axis) sum = fma(k[axis], x[axis], sum);
    return sum;
  }
};

/// A float phase in turns, less its whole turns. The first axis's k is factored out of the sum, so
/// the FMAs that find and drop the whole turns also multiply by it. That saves an instruction.
struct FactoredProduct {
  using Term = float;
  /// The factor, and then the other axes' k and the dither, divided by it.
  float k[kAxes + (kDithersPhasors ? 1 : 0)];

  __device__ double pack(const Sample& sample, double /*path_units_per_turn*/) {
    // As a k, this changes no float phase, and dividing by it cannot overflow.
    constexpr float kLeastFactor = 0x1p-60F;
    k[0] = fabs(sample.k(0)) < kLeastFactor ? kLeastFactor : static_cast<float>(sample.k(0));
#pragma unroll
    for (int axis = 1; axis < kAxes; ++axis) k[axis] = static_cast<float>(sample.k(axis) / k[0]);
    if constexpr (!kDithersPhasors) {
      return 0;
    } else {
      k[kAxes] = static_cast<float>(dither_turns(sample.index) / k[0]);
      return double{k[kAxes]} * k[0];
    }
  }

  __device__ float phase(const float (&x)[kAxes]) const {
    float sum = x[0];
    if constexpr (kDithersPhasors) sum += k[kAxes];
#pragma unroll
    for (int axis = 1; axis < kAxes; ++axis) sum = fma(k[axis], x[axis], sum);
    return fma(sum, k[0], kMagic - fma(sum, k[0], kMagic));
  }
};

/// For phases so large that a double would round them too coarsely. Each product loses its whole
/// turns inside an FMA, before it is rounded.
struct CompensatedProduct {
  using Term = double;
  double k[kAxes], k_rest[kAxes], dither;

  __device__ double pack(const Sample& sample, double /*path_units_per_turn*/) {
#pragma unroll
    for (int axis = 0; axis < kAxes; ++axis) {
      k[axis] = sample.k(axis);
      k_rest[axis] = sample.k_rest(axis);
    }
    dither = kDithersPhasors ? dither_turns(sample.index) : 0;
    return dither;
  }

  __device__ double phase(const double (&x)[kAxes]) const {
    double sum = dither;
#pragma unroll
    for (int axis = 0; axis < kAxes; ++axis) {
      const double whole_turns = fma(k[axis], x[axis], kDoubleMagic) - kDoubleMagic;
      sum += fma(k_rest[axis], x[axis], fma(k[axis], x[axis], -whole_turns));
    }
    return sum;
  }
};

template <class Real, class Product>
struct alignas(16) ScalarSample {
  Product product;
  Weight<Real> weights[kColumns];
};

template <class OwnPath, class Product>
class ScalarWorker {
  using Real = typename OwnPath::Real;
  static constexpr int kVoxels = kTileVoxels / kLanes;

 public:
  using Path = OwnPath;
  using Packed = ScalarSample<Real, Product>;
  static constexpr int kRunBytes = kRunSamples * sizeof(Packed);
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kDithersVoxels = false;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  static __device__ void pack(const Sample& sample, char* run, int slot) {
    Packed& packed = reinterpret_cast<Packed*>(run)[slot];
    pack_weights<Real>(sample, packed.product.pack(sample, Path::kUnitsPerTurn),
                       [&](int column, Weight<Real> weight) { packed.weights[column] = weight; });
  }

  struct Voxels {
    typename Product::Term x[kVoxels][kAxes];

    __device__ Voxels(const Arguments& arguments, int first) {
#pragma unroll
      for (int v = 0; v < kVoxels; ++v) {
#pragma unroll
        for (int axis = 0; axis < kAxes; ++axis) {
          x[v][axis] = voxel_coordinate(arguments.x, axis, first + lane(), v * kLanes);
        }
      }
    }
  };

  __device__ ScalarWorker(const char* table, const Voxels& voxels)
      : table_(table), voxels_(voxels) {}

  __device__ void add(const char* stage, int runs) {
    const auto* samples = reinterpret_cast<const Packed*>(stage);
    // A tensor worker's step has more samples than this one's, so this loop unrolls further.
    constexpr int kPassSamples = 4 << floor_log2(kUnroll);
#pragma unroll 1
    for (const Packed* end = samples + runs * kRunSamples; samples != end;
         samples += kPassSamples) {
#pragma unroll
      for (int i = 0; i < kPassSamples; ++i) add_sample<Path>(table_, samples[i]);
    }
  }

  __device__ void add_step(const char* run, int step, int /*turn*/) {
    const auto* samples = reinterpret_cast<const Packed*>(run) + step * kStepSamples;
#pragma unroll
    for (int i = 0; i < kStepSamples; ++i) add_sample<Path>(table_, samples[i]);
  }

  /// The sample may be another role's, with that role's path and table.
  template <class ItsPath, class ItsPacked>
  __device__ void add_sample(const char* table, const ItsPacked& sample) {
#pragma unroll
    for (int v = 0; v < kVoxels; ++v) {
      const Phasor<Real> phasor = phasor_at<ItsPath>(table, sample.product.phase(voxels_.x[v]));
#pragma unroll
      for (int column = 0; column < kColumns; ++column) {
        add_term(sums_[v][column], sample.weights[column], phasor);
      }
    }
  }

  template <class Store>
  __device__ void flush(Store store) {
#pragma unroll
    for (int v = 0; v < kVoxels; ++v) {
#pragma unroll
      for (int column = 0; column < kColumns; ++column) {
        store(v * kLanes + lane(), column, sums_[v][column]);
        sums_[v][column] = {};
      }
    }
  }

 private:
  const char* table_;
  Voxels voxels_;
  Complex<Real> sums_[kVoxels][kColumns] = {};
};

}  // namespace polytrig::fourier_sum
