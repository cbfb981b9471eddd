#include "fourier_sum/kernel_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "fourier_sum/embedded.hpp"
#include "fourier_sum/paths.hpp"
#include "fourier_sum/plan.hpp"
#include "kernels/embedded.hpp"
#include "runtime/host_compiler.hpp"

namespace polytrig::fourier_sum {
namespace {

constexpr int kShareParts = 4096;

constexpr const char* kShapeHeader = R"(#pragma once
namespace polytrig::fourier_sum {{
constexpr int kWarps = {}, kThreads = {}, kTileVoxels = {}, kGroups = {}, kUnroll = {};
constexpr int kAllTableBytes = {}, kMaxSampleBytes = {}, kShareParts = {};
}}
)";

constexpr const char* kTeamHeader = R"({}#include "fourier_sum/skeletons/team.cuh"
namespace polytrig::fourier_sum {{
using Roles = Team<{}>;
}}
)";

constexpr const char* kCpuHeader = R"(#include "fourier_sum/skeletons/functions.cuh"
{}namespace polytrig::fourier_sum {{
using Function = {};
}}
)";

std::string include_skeleton(std::string_view name) {
  return fmt::format("#include \"fourier_sum/skeletons/{}.cuh\"\n", name);
}

/// Wraps a path's code in the worker that suits its kind and its phases.
PathCode worker_code(const Role& role, bool reads_doubles, PathCode code) {
  const auto wrap = [&](const char* skeleton, const char* opening, const char* closing) {
    code.definitions += include_skeleton(skeleton);
    code.type = opening + code.type + closing;
  };
  if (role.path->kind == PathKind::function) wrap("calls", "Calls<", ">");
  const char* product = role.phases == Phases::wgmma ? ", WarpgroupProduct>" : ", WarpProduct>";
  if (role.path->kind == PathKind::half_path) {
    wrap("half_worker", "HalfWorker<", product);
  } else if (role.uses_tensor_cores()) {
    wrap("tensor_worker", "TensorWorker<", product);
  } else if (reads_doubles && role.phases == Phases::f64) {
    wrap("double_worker", "DoubleWorker<", ">");
  } else {
    wrap("scalar_worker", "ScalarWorker<",
         role.phases == Phases::f64 ? ", DoublePhases>" : ", FloatPhases>");
  }
  return code;
}

std::string team_header(const Method& method) {
  double share_left = 0;
  for (const Role& role : method.roles) share_left += role.share.value();

  std::string definitions;
  std::vector<std::string> roles;
  for (std::size_t i = 0; i < method.roles.size(); ++i) {
    const Role& role = method.roles[i];
    const PathCode worker =
        worker_code(role, method.reads_doubles, role_code(method, role, fmt::format("path{}", i)));
    const double part = share_left > *role.share ? *role.share / share_left : 1;
    share_left -= *role.share;
    definitions += worker.definitions;
    roles.push_back(
        fmt::format("Role<{}, {}, {}>", worker.type, *role.warps, std::lround(part * kShareParts)));
  }
  return fmt::format(kTeamHeader, definitions, fmt::join(roles, ",\n                   "));
}

}  // namespace

runtime::Source kernel_source(const Method& method, Device device) {
  SourceFiles files = embedded_files();
  files.insert(kernels::embedded_files().begin(), kernels::embedded_files().end());
  if (device == Device::cpu) {
    const PathCode code = role_code(method, method.roles[0]);
    files["generated/function.hpp"] = fmt::format(kCpuHeader, code.definitions, code.type);
    runtime::Source source = runtime::make_source("fourier_sum/skeletons/cpu_kernel.cpp", files);
    // These make g++ interleave the sine's chain of FMAs with the cosine's. Clang does so anyway.
    if (runtime::host_compiler_version().find("clang") == std::string::npos) {
      source.options = {"-fschedule-insns", "-fsched-pressure"};
    }
    return source;
  }

  const BlockLayout block = block_layout(method);
  files["generated/shape.cuh"] =
      fmt::format(kShapeHeader, block.warps, block.threads(), *method.tile, *method.groups,
                  *method.unroll, block.table_bytes, block.sample_bytes, kShareParts);
  files["generated/team.cuh"] = team_header(method);
  runtime::Source source = runtime::make_source("fourier_sum/skeletons/kernel.cu", files);
  source.options = method.compiler_options;
  for (const Role& role : method.roles)
    source.architecture_specific |= role.phases == Phases::wgmma;
  return source;
}

}  // namespace polytrig::fourier_sum
