#include "apps/mriq/pair_work.hpp"

#include <algorithm>
#include <bit>

#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/kernel_source.hpp"

namespace polytrig::apps::mriq {
namespace {

/// What each lane does in one pass of a worker's unrolled loop.
double pairs_per_pass(const Method& method, const fourier_sum::Role& role) {
  const int unroll = static_cast<int>(std::bit_floor(static_cast<unsigned>(method.unroll.value())));
  const int samples = role.phases == fourier_sum::Phases::wgmma ? fourier_sum::kRunSamples
                      : role.uses_tensor_cores() ? std::min(8 * unroll, fourier_sum::kRunSamples)
                                                 : 4 * unroll;
  return samples * method.tile.value() / 32.0;
}

}  // namespace

kernels::Work pair_work(const Method& method, const DeviceLimits& limits) {
  kernels::Work work;
  for (const fourier_sum::Role& role : method.roles) {
    // With all the block's warps, the role has as many registers as it has among the others.
    Method alone = method;
    alone.roles = {role};
    alone.schedule.reset();
    alone.roles[0].warps = block_layout(method).warps;
    const runtime::KernelSpecimen specimen{
        kernel_source(alone, Device::cuda), "sum_pairs", {block_layout(alone).threads()}};
    work.add(kernels::hot_loop_work(specimen, limits.architecture),
             role.share.value() / pairs_per_pass(method, role));
  }
  return work;
}

}  // namespace polytrig::apps::mriq
