// The float64 reference on a GPU.
#include "apps/mriq/skeletons/reference.cuh"

namespace polytrig::apps::mriq {

/// This lane's part of a voxel's sum.
template <class Arrays>
__device__ double2 sum_lane(const Arrays& given, int samples, long long voxel) {
  const double x = given.x[voxel];
  const double y = given.y[voxel];
  const double z = given.z[voxel];
  double2 sum = {0, 0};
  for (int i = threadIdx.x % warpSize; i < samples; i += warpSize) {
    double sine;
    double cosine;
    sincospi(2 * exact_turns(given, i, x, y, z), &sine, &cosine);
    const double weight = exact_weight(given, i);
    sum.x += weight * cosine;
    sum.y += weight * sine;
  }
  return sum;
}

/// One warp a voxel. `q` gets the real parts, then the imaginary parts.
extern "C" __global__ void mriq_reference(const InputArrays input, double* q) {
  const long long voxel =
      (static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x) / warpSize;
  if (voxel >= input.voxels) return;
  double2 sum = input.unrounded.kx ? sum_lane(input.unrounded, input.samples, voxel)
                                   : sum_lane(input, input.samples, voxel);
  for (int offset = warpSize / 2; offset > 0; offset /= 2) {
    sum.x += __shfl_down_sync(~0U, sum.x, offset);
    sum.y += __shfl_down_sync(~0U, sum.y, offset);
  }
  if (threadIdx.x % warpSize == 0) {
    q[voxel] = sum.x;
    q[input.voxels + voxel] = sum.y;
  }
}

}  // namespace polytrig::apps::mriq
