#include "fourier_sum/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fourier_sum/gpu/cost.hpp"
#include "fourier_sum/gpu/shape.hpp"
#include "fourier_sum/paths.hpp"
#include "polytrig/error.hpp"
#include "runtime/architecture.hpp"

namespace polytrig::fourier_sum {
namespace {

using runtime::kTensorArchitecture;

/// Beyond this, k in radians could overflow a float on the CPU.
constexpr double kMaxFloatK = 1e37;
/// A warp's sine and cosine occupy the special-function unit for this long.
constexpr double kSfuClocks = 16;
/// What phases cost a scheduler when the tensor cores do not make them.
constexpr double kDotProductClocks = 2;

bool is_sfu(const Role& role) { return role.path->name == "__sinf"; }

void check_cpu(const Method& method) {
  if (method.rounding != Rounding::rn) {
    refuse(method, "needs a GPU: it uses directed rounding");
  }
  for (const Role& role : method.roles) {
    if (!role.path->gpu_part.empty()) {
      refuse(method, fmt::format("needs a GPU: it uses {}", role.path->gpu_part));
    }
    if (role.uses_tensor_cores()) refuse(method, "needs a GPU: it uses tensor cores");
    if (role.phases == Phases::compensated) refuse(method, "needs a GPU for phases=compensated");
    if (method.roles.size() > 1 || role.warps || method.tile || method.groups || method.unroll ||
        method.chunk || method.sums || method.stage || method.columns || method.schedule) {
      refuse(method, "needs a GPU: it sets the shape of a GPU kernel");
    }
  }
}

void choose_phases(Method& method, const Extent& extent, const DeviceLimits& limits) {
  const bool fits_float =
      extent.phase_turns <= kMaxFloatPhaseTurns && extent.largest_k < kMaxFloatK;
  const bool has_tensor =
      limits.device == Device::cuda && limits.architecture >= kTensorArchitecture;
  for (Role& role : method.roles) {
    const bool is_half = role.path->kind == PathKind::half_path;
    const bool is_polar = role.path->kind == PathKind::polar_path;
    if (!role.phases) {
      // A lone function stays what a CUDA programmer would write.
      const bool is_plain = method.roles.size() == 1 && role.path->kind == PathKind::function;
      role.phases = fits_float ? Phases::fma : Phases::f64;
      if (is_half || (fits_float && has_tensor && !is_plain)) role.phases = Phases::mma;
      if (role.path->kind == PathKind::double_path) role.phases = Phases::f64;
      if (is_polar) role.phases = Phases::dmma;
    }
    if (is_polar && role.phases != Phases::dmma) {
      refuse(method, fmt::format("needs phases=dmma for {}", role.path->name));
    }
    if (role.path->kind == PathKind::double_path && !role.has_double_phases()) {
      refuse(method, fmt::format("needs phases in double for {}", role.path->name));
    }
    if (is_half && role.phases == Phases::dmma && !role_facts(method, role).reads_double_phases) {
      refuse(method, fmt::format("needs phases=mma or wgmma for {}", role.path->name));
    }
    if (is_half && !role.uses_tensor_cores()) {
      refuse(method, fmt::format("needs phases from the tensor cores for {}", role.path->name));
    }
    if (role.uses_tensor_cores() && !has_tensor) {
      refuse(method, fmt::format("needs the tensor cores of sm_{} or newer", kTensorArchitecture));
    }
    if (is_half && role_facts(method, role).corrects_in_bytes) {
      if (method.sums == Sums::mma) refuse(method, "needs sums=wgmma");
      method.sums = Sums::wgmma;
    }
    const bool needs_wgmma = role.phases == Phases::wgmma || method.sums == Sums::wgmma;
    if (needs_wgmma && limits.architecture != kWarpgroupArchitecture) {
      refuse(method, fmt::format("needs sm_{} for wgmma", kWarpgroupArchitecture));
    }
  }
}

void check_phase_range(const Method& method, const Extent& extent) {
  for (const Role& role : method.roles) {
    if (role.phases == Phases::compensated && extent.phase_turns <= kMaxAxes * kMaxDoublePhaseTurns)
      continue;
    double limit = role.has_double_phases() ? kMaxDoublePhaseTurns : kMaxFloatPhaseTurns;
    limit = std::min(limit, role_facts(method, role).max_phase_turns);
    if (extent.phase_turns > limit) {
      refuse(method,
             fmt::format(
                 "is valid for phases within {:.6g} turns, but this input's range up to {:.6g}; {}",
                 limit, extent.phase_turns,
                 extent.phase_turns > kMaxDoublePhaseTurns
                     ? "are k and the coordinates in matching units?"
                     : "'best' picks a method that holds them"));
    }
    if (role.phases == Phases::fma && extent.largest_k >= kMaxFloatK) {
      refuse(method, fmt::format("needs phases=f64 for a k of {:.3g}", extent.largest_k));
    }
  }
}

/// The SFU's share is the one at which that unit and the schedulers finish together. The other
/// roles divide the rest so that each takes equally long.
void choose_shares(Method& method) {
  if (method.roles[0].share) return;
  std::vector<double> clocks;
  double other_rate = 0;
  double others = 0;
  double sfu_clocks = 0;
  for (const Role& role : method.roles) {
    clocks.push_back(role_facts(method, role).issue_clocks +
                     (role.uses_tensor_cores() ? 0 : kDotProductClocks));
    if (is_sfu(role)) {
      sfu_clocks = clocks.back();
    } else {
      if (role.path->kind != PathKind::half_path) clocks.back() *= kFloatPathSlowdown;
      other_rate += 1 / clocks.back();
      ++others;
    }
  }
  const double sfu_roles = static_cast<double>(method.roles.size()) - others;
  double sfu_share = others == 0 ? 1 : 0;
  if (others > 0 && sfu_roles > 0) {
    const double other_clocks = others / other_rate;
    sfu_share = other_clocks / (kSfuClocks - sfu_clocks + other_clocks);
  }
  for (std::size_t i = 0; i < clocks.size(); ++i) {
    const double share =
        is_sfu(method.roles[i]) ? sfu_share / sfu_roles : (1 - sfu_share) / clocks[i] / other_rate;
    method.roles[i].share = std::round(1000 * share) / 1000;
  }
}

/// With few samples, splitting the voxels for the tensor cores costs more than it saves. Then the
/// SFU and a polynomial may do better by taking turns in one scalar loop.
std::optional<Method> taking_turns(Method method) {
  if (!is_mix(method) || method.must_be_streamed()) return std::nullopt;
  std::vector<Role>& roles = method.roles;
  method.schedule = Schedule::resident;
  for (Role& role : roles) role.phases = role.phases.value_or(Phases::fma);
  roles[1].share = roles[1].share.value_or(1.0 / kTurnSamples);
  roles[0].share = 1 - *roles[1].share;
  return takes_turns(method) ? std::optional(method) : std::nullopt;
}

/// A polynomial is short of issue slots, and the SFU's warps take fewer with phases from wgmma.
std::optional<Method> with_warpgroup_phases(Method method) {
  if (!is_mix(method) || method.roles[0].phases) return std::nullopt;
  method.roles[0].phases = Phases::wgmma;
  return method;
}

Method complete_as_asked(Method method, const Extent& extent, const DeviceLimits& limits) {
  method.fitted = {extent.form, limits.architecture, extent.phase_turns};
  if (limits.device == Device::cpu) check_cpu(method);
  choose_phases(method, extent, limits);
  check_phase_range(method, extent);
  method.reads_doubles =
      extent.is_rounded && std::ranges::any_of(method.roles, &Role::has_double_phases);
  if (limits.device == Device::cpu) return method;

  choose_shares(method);
  return with_launch_shape(method, extent, limits);
}

}  // namespace

DeviceLimits limits_of(Device device) {
  if (device == Device::cpu) return {.device = device};
  const runtime::Gpu& gpu = runtime::gpu();
  return {device, gpu.architecture, gpu.multiprocessors, gpu.max_shared_bytes};
}

DeviceLimits limits_for_architecture(int architecture) {
  // No GPU from sm_80 on has less.
  constexpr int kLeastSharedBytes = 99 * 1024;
  const auto limits = runtime::multiprocessor_limits(architecture);
  return {.architecture = architecture,
          .max_shared_bytes = limits ? limits->max_block_shared_bytes() : kLeastSharedBytes};
}

Method complete(Method method, const Extent& extent, const DeviceLimits& limits) {
  std::vector<Method> plans;
  for (const auto& variant : {taking_turns(method), with_warpgroup_phases(method)}) {
    try {
      if (variant) plans.push_back(complete_as_asked(*variant, extent, limits));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // It does not suit this GPU, this input or the method's other settings.
    }
  }
  if (plans.empty()) return complete_as_asked(std::move(method), extent, limits);
  if (!method.is_resident()) plans.push_back(complete_as_asked(method, extent, limits));
  return std::ranges::min(
      plans, {}, [&](const Method& plan) { return estimated_seconds(plan, extent, limits); });
}

void refuse(const Method& method, const std::string& reason) {
  throw InputError(fmt::format("method '{}' {}", method_name(method), reason));
}

bool can_run(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  try {
    complete(method, extent, limits);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace polytrig::fourier_sum
