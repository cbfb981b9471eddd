#include "apps/mriq/plain_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <utility>

#include "apps/embedded.hpp"
#include "apps/mriq/bounds.hpp"
#include "fourier_sum/embedded.hpp"
#include "polytrig/error.hpp"
#include "support/hash.hpp"

namespace polytrig::apps::mriq {
namespace {

using fourier_sum::Phases;
using fourier_sum::Role;

/// Constant memory holds 64 KiB, and a sample takes 16 bytes.
constexpr int kMaxSimulatedSamples = 4096;
/// A little more than the whole of Parboil's small input, which takes the simulator hours.
constexpr double kMaxSimulatedPairs = 1 << 27;

// Parboil's kernel has blocks of 256 threads, and takes two samples in each iteration.
constexpr int kParboilWarps = 8;
constexpr int kParboilUnroll = 2;

constexpr const char* kPlainHeader = R"(#include "fourier_sum/skeletons/functions.cuh"
{}using namespace polytrig::fourier_sum;
constexpr int kSamples = {}, kVoxels = {}, kThreads = {}, kUnroll = {};
using Parts = PartList<{}>;
)";

/// What the simulator runs for this role.
Role simulated_role(const Role& role) {
  return role.path->is_model ? Role{.path = &fourier_sum::find_path("__sinf")} : role;
}

/// A bound on the error of the real or the imaginary part of any voxel.
double plain_error_bound(const Method& method, const Input& input) {
  // The roundings of the inputs, the dot product and the change of unit, with some to spare.
  constexpr int kPhaseRoundings = 12;
  // --use_fast_math turns sinf into __sinf.
  double function_error = role_facts(method, {.path = &fourier_sum::find_path("__sinf")}).max_error;
  for (const Role& role : method.roles) {
    function_error = std::max(function_error, role_facts(method, simulated_role(role)).max_error);
  }
  const double phase_radians = 2 * std::numbers::pi * extent_of(input).phase_turns;
  const double sum_roundings = input.samples() + 4;
  return weight_sum(input) * (function_error + (kPhaseRoundings * phase_radians + sum_roundings) *
                                                   fourier_sum::kFloatRounding);
}

}  // namespace

void check_simulated_size(const Input& input) {
  if (input.samples() > kMaxSimulatedSamples || input.pairs() > kMaxSimulatedPairs) {
    throw InputError(fmt::format(
        "the simulator takes at most {} samples and {:.0f} pairs, and this input has {} samples by "
        "{} voxels; cut it with `samples` and `max_voxels`",
        kMaxSimulatedSamples, kMaxSimulatedPairs, input.samples(), input.voxels()));
  }
}

Method complete_for_plain_kernel(Method method, const Input& input) {
  const auto require = [&](bool holds, const std::string& complaint) {
    if (holds) return;
    throw InputError(
        fmt::format("method '{}' cannot be simulated: {}", method_name(method), complaint));
  };
  require(!method.tile && !method.groups && !method.chunk && !method.schedule,
          "the plain kernel has no tile, groups, chunk or schedule");
  require(!is_modelled(method) || method.roles.size() == 1, "a unit must be the only path");
  require(method.rounding == Rounding::rn || method.rounding == Rounding::rz,
          "the simulator's FMA rounds only to nearest or toward zero");
  require(extent_of(input).phase_turns <= fourier_sum::kMaxFloatPhaseTurns,
          fmt::format("the plain kernel's float phases hold up to {} turns",
                      fourier_sum::kMaxFloatPhaseTurns));
  const int warps = method.roles[0].warps.value_or(kParboilWarps);
  for (Role& role : method.roles) {
    require(role.path->kind == fourier_sum::PathKind::function,
            fmt::format("{} is no scalar function", role.path->name));
    require(role.phases.value_or(Phases::fma) == Phases::fma, "the plain kernel has phases=fma");
    require(role.warps.value_or(warps) == warps, "all paths run in the same warps");
    role.phases = Phases::fma;
    role.warps = warps;
    role.share = role.share.value_or(1.0 / static_cast<double>(method.roles.size()));
  }
  method.unroll = method.unroll.value_or(kParboilUnroll);
  return method;
}

runtime::SimulatedLaunch plain_launch(const Method& method, const Input& input) {
  std::string definitions;
  std::vector<std::string> parts;
  double shares = 0;
  long begin = 0;
  for (const Role& role : method.roles) {
    const fourier_sum::PathCode code =
        role_code(method, simulated_role(role), fmt::format("path{}", parts.size()));
    shares = &role == &method.roles.back() ? 1 : std::min(shares + role.share.value(), 1.0);
    const long end = std::lround(shares * input.samples());
    definitions += code.definitions;
    parts.push_back(fmt::format("Part<{}, {}, {}>", code.type, std::exchange(begin, end), end));
  }
  const int threads = 32 * method.roles[0].warps.value();
  SourceFiles files = embedded_files();
  files.insert(fourier_sum::embedded_files().begin(), fourier_sum::embedded_files().end());
  files["generated/plain.cuh"] =
      fmt::format(kPlainHeader, definitions, input.samples(), input.voxels(), threads,
                  method.unroll.value(), fmt::join(parts, ", "));

  runtime::SimulatedLaunch launch{
      .source = runtime::make_source("apps/mriq/skeletons/plain_kernel.cu", files),
      .blocks = (input.voxels() + threads - 1) / threads,
      .threads = threads,
      .output_bytes = 2 * sizeof(float) * input.x.size()};
  launch.source.options = method.compiler_options;
  for (int i = 0; i < input.samples(); ++i) {
    const float weight =
        std::fma(input.phi_re[i], input.phi_re[i], input.phi_im[i] * input.phi_im[i]);
    launch.constants += bytes_of(std::vector{input.kx[i], input.ky[i], input.kz[i], weight});
  }
  for (const auto* axis : {&input.x, &input.y, &input.z}) launch.input += bytes_of(*axis);
  return launch;
}

Output checked_output(const runtime::Simulation& simulation, const Method& method,
                      const Input& input, const Reference& reference) {
  const std::size_t voxels = input.x.size();
  const std::size_t part_bytes = sizeof(float) * voxels;
  Output output{std::vector<float>(voxels), std::vector<float>(voxels)};
  std::memcpy(output.re.data(), simulation.output.data(), part_bytes);
  std::memcpy(output.im.data(), simulation.output.data() + part_bytes, part_bytes);

  const double bound = plain_error_bound(method, input);
  for (std::size_t v = 0; v < voxels; ++v) {
    for (const double error :
         {output.re[v] - reference.q.re[v], output.im[v] - reference.q.im[v]}) {
      if (std::abs(error) <= bound) continue;
      throw CheckFailed(
          fmt::format("the simulator's output is wrong: voxel {} is off by {:.3g}, and {} explains "
                      "at most {:.3g}",
                      v, std::abs(error), method_name(method), bound));
    }
  }
  return output;
}

}  // namespace polytrig::apps::mriq
