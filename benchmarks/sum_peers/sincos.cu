// The sum for one column, as a CUDA programmer writes it: a few voxels for each thread, samples in
// shared memory, and a library call for each phasor.
//
// Macros: VARIANT is one of the structs below; TERMS; VOXELS_PER_THREAD; THREADS in a block.

constexpr float kTwoPi = 6.283185307179586f;

/// k is in radians.
struct FloatPhases {
  using Phase = float;
  using Real = float;
  static constexpr double kStart = 0;
  __device__ static void phasor(float phase, float* sine, float* cosine) {
    __sincosf(phase, sine, cosine);
  }
};

/// k is in turns. A sum that starts at 1.5 * 2^20 has the fraction of a turn in its low word.
struct DoublePhases {
  using Phase = double;
  using Real = float;
  static constexpr double kStart = 0x1.8p20;
  __device__ static void phasor(double phase, float* sine, float* cosine) {
    __sincosf(kTwoPi * 0x1p-32f * static_cast<float>(__double2loint(phase)), sine, cosine);
  }
};

/// k is in half turns.
struct Doubles {
  using Phase = double;
  using Real = double;
  static constexpr double kStart = 0;
  __device__ static void phasor(double phase, double* sine, double* cosine) {
    sincospi(phase, sine, cosine);
  }
};

using Phase = VARIANT::Phase;
using Real = VARIANT::Real;

struct alignas(16) Sample {
  Phase k[TERMS];
  Real re, im;
};

/// Each row of blocks takes a part of the samples, and writes its own row of `parts`.
extern "C" __global__ void __launch_bounds__(THREADS)
    sum(const Phase* x, const Phase* k, const Real* w, Real* parts, int voxels, int samples) {
  __shared__ Sample tile[THREADS];
  const int first_voxel = blockIdx.x * THREADS * VOXELS_PER_THREAD + threadIdx.x;
  Phase position[VOXELS_PER_THREAD][TERMS];
  Real re[VOXELS_PER_THREAD] = {}, im[VOXELS_PER_THREAD] = {};
#pragma unroll
  for (int v = 0; v < VOXELS_PER_THREAD; ++v) {
    const long long voxel = min(first_voxel + v * THREADS, voxels - 1);
#pragma unroll
    for (int d = 0; d < TERMS; ++d) position[v][d] = x[voxel * TERMS + d];
  }

  const int share = (samples + gridDim.y - 1) / gridDim.y;
  const int begin = blockIdx.y * share;
  const int end = min(samples, begin + share);
  for (int first = begin; first < end; first += THREADS) {
    const long long mine = min(first + static_cast<int>(threadIdx.x), end - 1);
    Sample loaded;
#pragma unroll
    for (int d = 0; d < TERMS; ++d) loaded.k[d] = k[mine * TERMS + d];
    loaded.re = w[2 * mine];
    loaded.im = w[2 * mine + 1];
    __syncthreads();
    tile[threadIdx.x] = loaded;
    __syncthreads();

    const int count = min(THREADS, end - first);
#pragma unroll 8
    for (int s = 0; s < count; ++s) {
      const Sample sample = tile[s];
#pragma unroll
      for (int v = 0; v < VOXELS_PER_THREAD; ++v) {
        Phase phase = sample.k[0] * position[v][0];
        if (VARIANT::kStart != 0) phase = fma(sample.k[0], position[v][0], Phase(VARIANT::kStart));
#pragma unroll
        for (int d = 1; d < TERMS; ++d) phase = fma(sample.k[d], position[v][d], phase);
        Real sine, cosine;
        VARIANT::phasor(phase, &sine, &cosine);
        re[v] = fma(sample.re, cosine, fma(-sample.im, sine, re[v]));
        im[v] = fma(sample.im, cosine, fma(sample.re, sine, im[v]));
      }
    }
  }

  Real* row = parts + 2LL * blockIdx.y * voxels;
#pragma unroll
  for (int v = 0; v < VOXELS_PER_THREAD; ++v) {
    const int voxel = first_voxel + v * THREADS;
    if (voxel >= voxels) break;
    row[2 * voxel] = re[v];
    row[2 * voxel + 1] = im[v];
  }
}
