#include "apps/mriq/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "apps/embedded.hpp"
#include "kernels/runtime/module.hpp"
#include "kernels/runtime/nvrtc.hpp"
#include "kernels/support/parallel.hpp"
#include "kernels/support/random.hpp"
#include "kernels/support/text.hpp"
#include "remez/error.hpp"

namespace polytrig::apps::mriq {
namespace {

constexpr int kMaxSampledVoxels = 4096;
constexpr int kMinSampledVoxels = 16;

/// What two cores, or a GPU with few double-precision units, sum in about a second.
double affordable_pairs(const Problem& problem) {
  return problem.device() == kernels::Device::cpu ? 0x1p27 : 0x1p33;
}

ComplexArray<double> sum_on_cpu(const Input& input) {
  ComplexArray<double> q{std::vector<double>(input.voxels()), std::vector<double>(input.voxels())};
  kernels::parallel_for(input.voxels(), [&](std::size_t v) {
    const double x = input.x[v];
    const double y = input.y[v];
    const double z = input.z[v];
    double re = 0;
    double im = 0;
    for (int i = 0; i < input.samples(); ++i) {
      const double phi_re = input.phi_re[i];
      const double phi_im = input.phi_im[i];
      const double weight = phi_re * phi_re + phi_im * phi_im;
      const double turns = input.kx[i] * x + input.ky[i] * y + input.kz[i] * z;
      const double angle = 2 * std::numbers::pi * (turns - std::rint(turns));
      re += weight * std::cos(angle);
      im += weight * std::sin(angle);
    }
    q.re[v] = re;
    q.im[v] = im;
  });
  return q;
}

ComplexArray<double> sum_on_gpu(const Problem& problem) {
  constexpr unsigned kWarpsPerBlock = 4;
  const int voxels = problem.extent().voxels;
  const auto source = kernels::make_source("apps/mriq/skeletons/reference.cu", embedded_files());
  const kernels::Module module(kernels::compile_cuda(source, problem.target().architecture).cubin);
  const kernels::DeviceBuffer q(2 * sizeof(double) * voxels);
  module.kernel("mriq_reference")
      .launch({.grid = {(voxels + kWarpsPerBlock - 1) / kWarpsPerBlock},
               .block = {32 * kWarpsPerBlock}},
              problem.arrays(), q.address());
  const std::vector<double> values = q.download<double>();
  return {{values.begin(), values.begin() + voxels}, {values.begin() + voxels, values.end()}};
}

int peak_voxel(const Output& q) {
  const auto size = [&](std::size_t v) { return std::max(std::abs(q.re[v]), std::abs(q.im[v])); };
  std::size_t peak = 0;
  for (std::size_t v = 1; v < q.re.size(); ++v) {
    if (size(v) > size(peak)) peak = v;
  }
  return static_cast<int>(peak);
}

}  // namespace

Check choose_check(std::string_view word, const Problem& problem) {
  const std::string lower = kernels::lower_case(kernels::trim(word));
  if (lower == "auto") {
    return problem.input().pairs() <= affordable_pairs(problem) ? Check::full : Check::sample;
  }
  for (const Check check : {Check::none, Check::sample, Check::full}) {
    if (lower == to_string(check)) return check;
  }
  throw InputError(fmt::format("unknown check '{}'; use full, sample or none", word));
}

std::string_view to_string(Check check) {
  return check == Check::full ? "full" : check == Check::sample ? "sample" : "none";
}

Reference full_reference(const Problem& problem) {
  const bool on_cpu = problem.device() == kernels::Device::cpu;
  return {.q = on_cpu ? sum_on_cpu(problem.input()) : sum_on_gpu(problem)};
}

Reference sampled_reference(const Problem& problem, const Output& estimate) {
  const Extent& extent = problem.extent();
  const int count = static_cast<int>(std::clamp<double>(affordable_pairs(problem) / extent.samples,
                                                        kMinSampledVoxels, kMaxSampledVoxels));
  if (extent.voxels <= count) return full_reference(problem);

  // One voxel from each of equal stretches: an even stride could fall in step with a grid.
  std::set<int> chosen = {peak_voxel(estimate)};
  kernels::Random random(0);
  const double stretch = static_cast<double>(extent.voxels) / (count - 1);
  for (int i = 0; i < count - 1; ++i) {
    chosen.insert(
        std::min(static_cast<int>(stretch * random.uniform(i, i + 1)), extent.voxels - 1));
  }
  const std::vector<int> voxels(chosen.begin(), chosen.end());
  return {voxels, full_reference({with_voxels(problem.input(), voxels), problem.device()}).q};
}

Reference make_reference(const Problem& problem, Check check, const Output& estimate) {
  return check == Check::full ? full_reference(problem) : sampled_reference(problem, estimate);
}

Reference stored_reference(const Output& stored, int voxels) {
  if (std::ssize(stored.re) != voxels) {
    throw InputError(
        fmt::format("the reference has {} voxels, but the input has {}", stored.re.size(), voxels));
  }
  return {.q = {{stored.re.begin(), stored.re.end()}, {stored.im.begin(), stored.im.end()}}};
}

}  // namespace polytrig::apps::mriq
