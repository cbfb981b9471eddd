// The Fourier sum on a GPU, in the order of launching. Every method, baseline or not, is these
// kernels with another team of workers.
#include "fourier_sum/gpu/skeletons/dealing.cuh"
#include "fourier_sum/gpu/skeletons/resident.cuh"
#include "fourier_sum/gpu/skeletons/survey.cuh"
#include "generated/team.cuh"

namespace polytrig::fourier_sum {

/// Finds the largest weights. It is left out when they are few, or are not scaled.
extern "C" __global__ void __launch_bounds__(kSurveyThreads)
    sum_survey(const __grid_constant__ Arguments arguments) {
  __shared__ int largest[kColumns];
  let_next_kernel_start();
  survey_weights(largest, arguments.weights, blockIdx.x, gridDim.x);
  if (threadIdx.x < kColumns) {
    arguments.surveyed[blockIdx.x * kColumns + threadIdx.x] = largest[threadIdx.x];
  }
}

/// Stores each sample in the form that its role's worker reads. A thread takes a sample. The
/// blocks of a column of the grid all deal the same samples, and each stores a part of them.
extern "C" __global__ void __launch_bounds__(kPackThreads)
    sum_pack(const __grid_constant__ Arguments arguments) {
  __shared__ int weight_exponents[kColumns];
  let_next_kernel_start();
  wait_for_previous_kernel();
  if constexpr (kScalesWeights) find_weight_exponents(weight_exponents, arguments);
  const Sample sample{arguments, static_cast<int>(blockIdx.x * kPackThreads + threadIdx.x),
                      weight_exponents};
  const Destination to = deal(arguments, sample.index);
  if (threadIdx.x / kLanes * gridDim.y / (kPackThreads / kLanes) != blockIdx.y) return;
  Roles::for_each([&](auto role) {
    using Worker = typename decltype(role)::Worker;
    if (to.role != role.kIndex) return;
    char* run =
        arguments.roles[role.kIndex].packed + 1LL * (to.place / kRunSamples) * Worker::kRunBytes;
    Worker::pack(sample, run, to.place % kRunSamples);
  });
}

/// Makes a sine and a cosine for every pair of a voxel and a sample, and sums.
extern "C" __global__ void __launch_bounds__(kWarps* kLanes, 1)
    sum_pairs(const __grid_constant__ Arguments arguments) {
  extern __shared__ __align__(128) char shared[];
  const int warp = warp_index();
  let_next_kernel_start();
  Roles::for_each([&](auto role) { role.prepare(shared, warp); });
  if (kIsResident) prefetch_tile(arguments.x, (warp * gridDim.x + blockIdx.x) * kTileVoxels);
  __syncthreads();
  wait_for_previous_kernel();
  if constexpr (kIsResident) {
    sum_resident<Roles>(arguments, shared, warp);
  } else {
    Roles::for_each([&](auto role) {
      if (role.has(warp)) role.template sum<Roles>(arguments, shared, warp);
    });
  }
}

/// Finishes the spans that several crews shared. A block's rows of threads divide the crews.
extern "C" __global__ void __launch_bounds__(kJoinThreads)
    sum_join(const __grid_constant__ Arguments arguments) {
  __shared__ Complex<Total> part_sums[kJoinThreads];
  wait_for_previous_kernel();
  int span = blockIdx.x;
  if constexpr (kRoles == 1) {
    // Where crews are fewer than spans, a block looks at the span in which one crew starts.
    const RoleWork& work = arguments.roles[0];
    if (work.crew_runs > work.runs) span = blockIdx.x * work.crew_runs / work.runs;
    if (const CrewRange crews(work, span); crews.first == crews.last) return;
  }

  const int index = blockIdx.y * blockDim.x + threadIdx.x;
  const int voxel = span * kSpanVoxels + index / kColumns;
  Complex<Total> sum{};
  if (index < kSpanTotals) {
    Roles::for_each([&](auto role) {
      const RoleWork& work = arguments.roles[role.kIndex];
      sum = sum + without_dither<typename decltype(role)::Worker>(
                      add_crews(work, span, index, threadIdx.y, blockDim.y), voxel);
    });
  }
  part_sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y != 0 || index >= kSpanTotals) return;
  for (int part = 1; part < blockDim.y; ++part)
    sum = sum + part_sums[part * blockDim.x + threadIdx.x];
  write_result(arguments, voxel, index % kColumns, sum);
}

}  // namespace polytrig::fourier_sum
