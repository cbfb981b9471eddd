#include "apps/mriq/reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/embedded.hpp"
#include "apps/mriq/strata.hpp"
#include "fourier_sum/embedded.hpp"
#include "polytrig/error.hpp"
#include "runtime/host_compiler.hpp"
#include "runtime/module.hpp"
#include "runtime/nvrtc.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace polytrig::apps::mriq {
namespace {

constexpr int kMaxSampledVoxels = 4096;
constexpr int kMinSampledVoxels = 16;

/// What two cores, or a GPU with few double-precision units, sum in a second or less.
double affordable_pairs(const Problem& problem) {
  return problem.device() == Device::cpu ? 0x1p27 : 0x1p33;
}

runtime::Source reference_source(const std::string& path) {
  SourceFiles files = embedded_files();
  files.insert(fourier_sum::embedded_files().begin(), fourier_sum::embedded_files().end());
  return runtime::make_source(path, files);
}

ComplexArray<double> sum_on_cpu(const Problem& problem) {
  constexpr int kTaskVoxels = 32;
  const int voxels = problem.extent().voxels;
  const runtime::SharedLibrary library(
      runtime::compile_host(reference_source("apps/mriq/skeletons/cpu_reference.cpp")));
  auto* sum =
      library.function<void(const InputArrays&, int, int, double*, double*)>("mriq_reference");
  ComplexArray<double> q{std::vector<double>(voxels), std::vector<double>(voxels)};
  parallel_for((voxels + kTaskVoxels - 1) / kTaskVoxels, [&](std::size_t task) {
    const int begin = static_cast<int>(task) * kTaskVoxels;
    sum(problem.arrays(), begin, std::min(begin + kTaskVoxels, voxels), q.re.data(), q.im.data());
  });
  return q;
}

ComplexArray<double> sum_on_gpu(const Problem& problem) {
  constexpr unsigned kWarpsPerBlock = 4;
  const int voxels = problem.extent().voxels;
  const auto source = reference_source("apps/mriq/skeletons/reference.cu");
  const runtime::Module module(runtime::compile_cuda(source, problem.target().architecture).cubin);
  const runtime::DeviceBuffer q(2 * sizeof(double) * voxels);
  module.kernel("mriq_reference")
      .launch({.grid = {(voxels + kWarpsPerBlock - 1) / kWarpsPerBlock},
               .block = {32 * kWarpsPerBlock}},
              problem.arrays(), q.address());
  const std::vector<double> values = q.download<double>();
  return {{values.begin(), values.begin() + voxels}, {values.begin() + voxels, values.end()}};
}

}  // namespace

std::optional<Check> parse_check(std::string_view word) {
  const std::string lower = lower_case(trim(word));
  if (lower == "auto") return std::nullopt;
  for (const Check check : {Check::none, Check::sample, Check::full}) {
    if (lower == to_string(check)) return check;
  }
  throw InputError(fmt::format("unknown check '{}'; use full, sample or none", word));
}

Check choose_check(std::string_view word, const Problem& problem) {
  const bool is_quick = problem.input().pairs() <= affordable_pairs(problem);
  return parse_check(word).value_or(is_quick ? Check::full : Check::sample);
}

std::string_view to_string(Check check) {
  return check == Check::full ? "full" : check == Check::sample ? "sample" : "none";
}

Reference full_reference(const Problem& problem) {
  const bool on_cpu = problem.device() == Device::cpu;
  return {.q = on_cpu ? sum_on_cpu(problem) : sum_on_gpu(problem)};
}

Reference sampled_reference(const Problem& problem, const Output& estimate) {
  const Extent& extent = problem.extent();
  const int count = static_cast<int>(std::clamp<double>(affordable_pairs(problem) / extent.samples,
                                                        kMinSampledVoxels, kMaxSampledVoxels));
  if (extent.voxels <= count) return full_reference(problem);

  Reference sample;
  for (const Draw& draw : draw_voxels(estimate, count)) {
    sample.voxels.push_back(draw.voxel);
    sample.stratum_voxels.push_back(draw.stratum_voxels);
  }
  sample.q = full_reference({with_voxels(problem.input(), sample.voxels), problem.device()}).q;
  return sample;
}

Reference make_reference(const Problem& problem, Check check, const Output& estimate) {
  return check == Check::full ? full_reference(problem) : sampled_reference(problem, estimate);
}

Reference stored_reference(const Output& stored, int voxels) {
  return unrounded_reference(converted<double>(stored), voxels);
}

Reference unrounded_reference(ComplexArray<double> stored, int voxels) {
  if (std::ssize(stored.re) != voxels) {
    throw InputError(
        fmt::format("the reference has {} voxels, but the input has {}", stored.re.size(), voxels));
  }
  return {.q = std::move(stored)};
}

}  // namespace polytrig::apps::mriq
