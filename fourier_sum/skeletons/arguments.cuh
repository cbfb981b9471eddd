// What the host hands to the kernels. Both sides include this file.
#pragma once

namespace polytrig::fourier_sum {

/// Pointers to the arrays of an input, in the memory of the device that runs.
struct InputArrays {
  const float *kx, *ky, *kz, *phi_re, *phi_im;
  const float *x, *y, *z;
  int samples, voxels;
  /// The same arrays before they were rounded to floats. All are null if that changed nothing.
  struct {
    const double *kx, *ky, *kz, *x, *y, *z, *phi_re, *phi_im;
  } unrounded{};
};

/// The most samples in one running sum on a GPU.
constexpr int kMaxChunkSamples = 16384;

/// On a CPU, float sums of this many samples go into double totals, so that error does not grow
/// with size.
constexpr int kCpuChunkSamples = 512;

}  // namespace polytrig::fourier_sum
