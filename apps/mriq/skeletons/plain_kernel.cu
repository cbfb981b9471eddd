// MRI-Q in the shape of Parboil's own kernel, which the 2015 study simulated: a thread for each
// voxel, and the samples in constant memory. It uses nothing that GPGPU-Sim's old PTX lacks.
// generated/plain.cuh defines the sizes, kUnroll and Parts.

/// One of a method's paths, with the samples that it takes.
template <class Function, int kBegin, int kEnd>
struct Part {};

template <class... Each>
struct PartList {};

// The half and quarter reductions use a funnel shift, which neither GPGPU-Sim nor the GTX480 has.
#define __funnelshift_l(low, high, bits) ((high) << (bits) | (low) >> (32 - (bits)))

#include "generated/plain.cuh"

/// kx, ky, kz and the weight.
__constant__ float4 simulated_constants[kSamples];

template <class Function, int kBegin, int kEnd>
__device__ void add_samples(Part<Function, kBegin, kEnd> /*part*/, float3 x, float2& q) {
#pragma unroll kUnroll
  for (int i = kBegin; i < kEnd; ++i) {
    const float4 k = simulated_constants[i];
    const float turns = fmaf(k.x, x.x, fmaf(k.y, x.y, k.z * x.z));
    float sine;
    float cosine;
    Function::sincos(turns * static_cast<float>(Function::kUnitsPerTurn), &sine, &cosine);
    q.x = fmaf(k.w, cosine, q.x);
    q.y = fmaf(k.w, sine, q.y);
  }
}

/// Neighbouring warps start with different parts, so that the paths' pipes work at the same time.
template <class... Each>
__device__ float2 sum_parts(PartList<Each...> /*parts*/, float3 x) {
  constexpr unsigned kCount = sizeof...(Each);
  float2 q = {0, 0};
#pragma unroll 1
  for (unsigned step = 0; step < kCount; ++step) {
    const unsigned chosen = (threadIdx.x / 32 + step) % kCount;
    unsigned index = 0;
    ((index++ == chosen ? add_samples(Each{}, x, q) : void()), ...);
  }
  return q;
}

/// `coordinates` holds all x, then all y, then all z. `q` gets the real parts, then the imaginary.
extern "C" __global__ void __launch_bounds__(kThreads)
    simulated_kernel(const float* coordinates, float* q) {
  const int voxel = blockIdx.x * kThreads + threadIdx.x;
  if (voxel >= kVoxels) return;
  const float* x = coordinates + voxel;
  const float2 sum = sum_parts(Parts{}, {x[0], x[kVoxels], x[2 * kVoxels]});
  q[voxel] = sum.x;
  q[kVoxels + voxel] = sum.y;
}
