// MRI-Q on a GPU. Every method, baseline or not, is this kernel with another team.
//
// A block takes a span of voxels and a split of the samples, one chunk at a time: it stages the
// chunk in shared memory, each warp sums its part, and the parts are added in a fixed order and in
// double. So results repeat bit for bit, and the error does not grow with the number of chunks.
#include "fourier_sum/skeletons/ranking.cuh"
#include "generated/team.cuh"

namespace polytrig::fourier_sum {

constexpr int kSpanVoxels = kGroups * kTileVoxels;
static_assert(Roles::kTableBytes == kAllTableBytes, "the host reserves another amount of memory");

/// Dynamic shared memory holds the tables, each warp's sums, and then the samples.
constexpr int kSumsOffset = kAllTableBytes;
constexpr int kSamplesOffset = kSumsOffset + kWarps * kTileVoxels * sizeof(float2);

__device__ inline void stage_chunk(const InputArrays& input, int first, int count,
                                   TeamMemory memory) {
  using Order = Ranking<!Roles::kIsLast>;
  Order::reset();
  Scale scale{};
  if constexpr (Roles::kNeedsScale) {
    survey_chunk(input, first, count);
    __syncthreads();
    scale = chunk_scale();
  }
  const Order ranking(input, first, count, scale, Roles::own_samples(memory).count);
  const int heavy_runs = (ranking.heavy() + kSampleQuantum - 1) / kSampleQuantum;
#pragma unroll 1
  for (unsigned run = warp_index(); run < memory.staged.count / kLanes; run += kWarps) {
    const int i = run * kLanes + lane();
    // Samples without weight fill up the last run.
    const Sample sample = i < count ? load_sample(input, first + i) : Sample{};
    Roles::stage(memory, ranking.rank(run), heavy_runs, sample, scale);
  }
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  // wgmma reads shared memory by another route than ordinary loads.
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

__device__ inline void collect_chunk(const KernelArguments& arguments, const float2* sums,
                                     int first_voxel, bool is_first, bool is_last) {
  const int voxels = arguments.input.voxels;
#pragma unroll 1
  for (int i = threadIdx.x; i < min(kSpanVoxels, voxels - first_voxel); i += kThreads) {
    const int voxel = first_voxel + i;
    double* total = arguments.totals + 2LL * blockIdx.y * voxels + voxel;
    double re = is_first ? 0 : total[0];
    double im = is_first ? 0 : total[voxels];
#pragma unroll
    for (int slice = 0; slice < kWarps / kGroups; ++slice) {
      re += sums[slice * kSpanVoxels + i].x;
      im += sums[slice * kSpanVoxels + i].y;
    }
    if (is_last && gridDim.y == 1) {
      arguments.q_re[voxel] = static_cast<float>(re);
      arguments.q_im[voxel] = static_cast<float>(im);
    } else {
      total[0] = re;
      total[voxels] = im;
    }
  }
}

extern "C" __global__ void __launch_bounds__(kThreads, 1)
    mriq_sum(const KernelArguments arguments) {
  extern __shared__ __align__(128) char shared[];
  auto* const sums = reinterpret_cast<float2*>(shared + kSumsOffset);
  const InputArrays& input = arguments.input;
  const int warp = warp_index();
  const int begin = blockIdx.y * arguments.split_samples;
  const int end = min(begin + arguments.split_samples, input.samples);

  Roles::fill_tables(shared);
  for (int first = begin; first < end; first += arguments.chunk_samples) {
    const int count = min(arguments.chunk_samples, end - first);
    const unsigned padded = (count + kSampleQuantum - 1) / kSampleQuantum * kSampleQuantum;
    const TeamMemory memory = {shared, {shared + kSamplesOffset, padded}};
    stage_chunk(input, first, count, memory);

    for (int span = blockIdx.x * kSpanVoxels; span < input.voxels;
         span += gridDim.x * kSpanVoxels) {
      __syncthreads();
      Roles::sum(input, memory, warp, span + warp % kGroups * kTileVoxels,
                 sums + warp * kTileVoxels);
      __syncthreads();
      collect_chunk(arguments, sums, span, first == begin, first + count == end);
    }
  }
}

/// Follows mriq_sum when there are too few voxels to fill the GPU, so that the samples were split.
extern "C" __global__ void mriq_join(const KernelArguments arguments, int splits) {
  const int voxels = arguments.input.voxels;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= 2 * voxels) return;
  double total = 0;
  for (int split = 0; split < splits; ++split) total += arguments.totals[2LL * split * voxels + i];
  (i < voxels ? arguments.q_re[i] : arguments.q_im[i - voxels]) = static_cast<float>(total);
}

}  // namespace polytrig::fourier_sum
