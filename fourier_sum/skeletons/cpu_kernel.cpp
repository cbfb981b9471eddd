// MRI-Q on a CPU. Voxels are the vector lanes, so each voxel's sum has one fixed order, whatever
// the vector width and the number of threads.
#include "fourier_sum/skeletons/arguments.cuh"
#include "generated/function.hpp"

namespace polytrig::fourier_sum {
namespace {

/// A tile's coordinates and sums stay in the first-level cache.
constexpr int kTileVoxels = 128;

struct Sample {
  Phase kx, ky, kz;
  float weight;
};

/// Where k and x are read from.
const auto& coordinates(const InputArrays& input) {
  if constexpr (kReadsDoubles) {
    return input.unrounded;
  } else {
    return input;
  }
}

Sample load_sample(const InputArrays& input, int i) {
  constexpr Phase kUnit = sizeof(Phase) == sizeof(float) ? Function::kUnitsPerTurn : 1;
  const float re = input.phi_re[i];
  const float im = input.phi_im[i];
  const auto& k = coordinates(input);
  return {k.kx[i] * kUnit, k.ky[i] * kUnit, k.kz[i] * kUnit, __builtin_fmaf(re, re, im * im)};
}

[[maybe_unused]] float phase_of(float kx, float ky, float kz, float x, float y, float z) {
  return __builtin_fmaf(kx, x, __builtin_fmaf(ky, y, kz * z));
}

/// For phases too large for a float: the whole turns are dropped while still in double.
[[maybe_unused]] float phase_of(double kx, double ky, double kz, double x, double y, double z) {
  const double turns = kx * x + ky * y + kz * z;
  return static_cast<float>((turns - __builtin_rint(turns)) * Function::kUnitsPerTurn);
}

void sum_tile(const InputArrays& input, int first, int count, float* q_re, float* q_im) {
  const auto* x = coordinates(input).x + first;
  const auto* y = coordinates(input).y + first;
  const auto* z = coordinates(input).z + first;
  double total_re[kTileVoxels] = {};
  double total_im[kTileVoxels] = {};
  for (int chunk = 0; chunk < input.samples; chunk += kCpuChunkSamples) {
    alignas(64) float re[kTileVoxels] = {};
    alignas(64) float im[kTileVoxels] = {};
    for (int i = chunk; i < chunk + kCpuChunkSamples && i < input.samples; ++i) {
      const Sample k = load_sample(input, i);
      // Two loops, since one would be a chain too long for the processor to overlap with the next.
      alignas(64) float phases[kTileVoxels];
      for (int v = 0; v < count; ++v) phases[v] = phase_of(k.kx, k.ky, k.kz, x[v], y[v], z[v]);
      for (int v = 0; v < count; ++v) {
        float sine;
        float cosine;
        Function::sincos(phases[v], &sine, &cosine);
        re[v] = __builtin_fmaf(k.weight, cosine, re[v]);
        im[v] = __builtin_fmaf(k.weight, sine, im[v]);
      }
    }
    for (int v = 0; v < count; ++v) {
      total_re[v] += re[v];
      total_im[v] += im[v];
    }
  }
  for (int v = 0; v < count; ++v) {
    q_re[first + v] = static_cast<float>(total_re[v]);
    q_im[first + v] = static_cast<float>(total_im[v]);
  }
}

}  // namespace

extern "C" void mriq_sum(const InputArrays& input, int begin, int end, float* q_re, float* q_im) {
  for (int first = begin; first < end; first += kTileVoxels) {
    sum_tile(input, first, end - first < kTileVoxels ? end - first : kTileVoxels, q_re, q_im);
  }
}

}  // namespace polytrig::fourier_sum
