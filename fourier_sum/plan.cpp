#include "fourier_sum/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "fourier_sum/paths.hpp"
#include "fourier_sum/skeletons/arguments.cuh"
#include "polytrig/error.hpp"
#include "runtime/architecture.hpp"

namespace polytrig::fourier_sum {
namespace {

using runtime::kTensorArchitecture;

/// The only one with wgmma.
constexpr int kWarpgroupArchitecture = 90;
/// Beyond this, k in radians could overflow a float.
constexpr double kMaxFloatK = 1e37;
/// For the scales and the ranking that a block keeps outside its dynamic shared memory.
constexpr int kStaticSharedBytes = 1152;
/// Fewer samples than this do not repay a block's set-up.
constexpr int kMinSplitSamples = 256;
/// A warp's sine and cosine occupy the special-function unit for this long.
constexpr double kSfuClocks = 16;
/// What phases cost a scheduler when the tensor cores do not make them.
constexpr double kDotProductClocks = 2;

int divide_up(long long a, long long b) { return static_cast<int>((a + b - 1) / b); }
int round_up(long long a, int multiple) { return divide_up(a, multiple) * multiple; }

bool is_sfu(const Role& role) { return role.path->name == "__sinf"; }

[[noreturn]] void refuse(const Method& method, const std::string& reason) {
  throw InputError(fmt::format("method '{}' {}", method_name(method), reason));
}

void check_cpu(const Method& method) {
  if (method.rounding != Rounding::rn) {
    refuse(method, "needs a GPU: it uses directed rounding");
  }
  for (const Role& role : method.roles) {
    if (!role.path->gpu_part.empty()) {
      refuse(method, fmt::format("needs a GPU: it uses {}", role.path->gpu_part));
    }
    if (role.uses_tensor_cores()) refuse(method, "needs a GPU: it uses tensor cores");
    if (method.roles.size() > 1 || role.warps || method.tile || method.groups || method.unroll ||
        method.chunk) {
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
    if (!role.phases) {
      // A lone function stays what a CUDA programmer would write.
      const bool is_plain = method.roles.size() == 1 && role.path->kind == PathKind::function;
      role.phases = fits_float ? Phases::fma : Phases::f64;
      if (is_half || (fits_float && has_tensor && !is_plain)) role.phases = Phases::mma;
    }
    if (is_half && !role.uses_tensor_cores()) {
      refuse(method, fmt::format("needs phases from the tensor cores for {}", role.path->name));
    }
    if (role.uses_tensor_cores() && !has_tensor) {
      refuse(method, fmt::format("needs the tensor cores of sm_{} or newer", kTensorArchitecture));
    }
    if (role.phases == Phases::wgmma && limits.architecture != kWarpgroupArchitecture) {
      refuse(method, fmt::format("needs sm_{} for phases=wgmma", kWarpgroupArchitecture));
    }
  }
}

void check_phase_range(const Method& method, const Extent& extent) {
  for (const Role& role : method.roles) {
    double limit = role.phases == Phases::f64 ? kMaxDoublePhaseTurns : kMaxFloatPhaseTurns;
    limit = std::min(limit, role_code(method, role).max_phase_turns);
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
    clocks.push_back(role_code(method, role).issue_clocks +
                     (role.uses_tensor_cores() ? 0 : kDotProductClocks));
    if (is_sfu(role)) {
      sfu_clocks = clocks.back();
    } else {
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

/// The warps of a warpgroup share their samples, so they must be in different groups.
int group_multiple(const Method& method) {
  const auto uses_wgmma = [](const Role& role) { return role.phases == Phases::wgmma; };
  return std::any_of(method.roles.begin(), method.roles.end(), uses_wgmma) ? 4 : 1;
}

struct BlockShape {
  int warps, tile, unroll;
};

/// What the tuner finds on Hopper, for the baseline as for the others.
BlockShape default_shape(const Method& method) {
  const auto is_half = [](const Role& role) { return role.path->kind == PathKind::half_path; };
  // Few warps leave each the registers for a large tile, which shares each operand more widely.
  if (std::any_of(method.roles.begin(), method.roles.end(), is_half)) return {16, 128, 4};
  if (method.roles.size() > 1) return {32, 64, 2};
  if (method.roles[0].phases != Phases::fma) return {16, 64, 2};
  return method.roles[0].path->name == "sinf" ? BlockShape{32, 32, 2} : BlockShape{32, 128, 2};
}

void choose_shape(Method& method) {
  const BlockShape shape = default_shape(method);
  method.tile = method.tile.value_or(shape.tile);
  method.unroll = method.unroll.value_or(shape.unroll);
  // Multiples of 4 give each of a multiprocessor's four schedulers the same team.
  const int each = shape.warps / static_cast<int>(method.roles.size()) / 4 * 4;
  int total = 0;
  for (Role& role : method.roles) {
    role.warps = role.warps.value_or(each);
    total += *role.warps;
    const int groups = method.groups.value_or(group_multiple(method));
    if (groups % group_multiple(method) != 0)
      refuse(method, "needs groups in fours for phases=wgmma");
    if (*role.warps % groups != 0) {
      refuse(method, fmt::format("cannot divide {} warps into {} groups", *role.warps, groups));
    }
  }
  if (total > kMaxWarps)
    refuse(method, fmt::format("has {} warps; the limit is {}", total, kMaxWarps));
}

/// More groups share each staged sample among more voxels; fewer spread the voxels more evenly.
int best_groups(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  // Starting and ending a span costs about as much as summing this many more voxels.
  constexpr double kSpanOverheadVoxels = 24;
  int best = 1;
  double least_cost = std::numeric_limits<double>::infinity();
  const int multiple = group_multiple(method);
  for (int groups = multiple; groups <= kMaxWarps; groups += multiple) {
    const auto divides = [&](const Role& role) { return *role.warps % groups == 0; };
    if (!std::all_of(method.roles.begin(), method.roles.end(), divides)) continue;
    const int span = groups * *method.tile;
    const int rounds = divide_up(divide_up(extent.voxels, span), limits.multiprocessors);
    const double cost = rounds * (span + kSpanOverheadVoxels);
    if (cost < least_cost) {
      least_cost = cost;
      best = groups;
    }
  }
  return best;
}

void choose_chunk(Method& method, const DeviceLimits& limits) {
  const BlockLayout block = block_layout(method);
  const int room = limits.max_shared_bytes - kStaticSharedBytes;
  const int needed = block.shared_bytes(method.chunk.value_or(kMinSplitSamples));
  if (needed > room) {
    refuse(method,
           fmt::format("needs {} bytes of shared memory, and this GPU has {}", needed, room));
  }
  const int fitting = (room - block.fixed_bytes) / block.sample_bytes;
  method.chunk = method.chunk.value_or(std::min(3072, fitting / kSampleQuantum * kSampleQuantum));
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
  if (limits.device == Device::cpu) check_cpu(method);
  choose_phases(method, extent, limits);
  check_phase_range(method, extent);
  method.reads_doubles =
      extent.is_rounded && std::ranges::any_of(method.roles, [](const Role& role) {
        return role.phases == Phases::f64;
      });
  if (limits.device == Device::cpu) return method;

  choose_shares(method);
  choose_shape(method);
  if (!method.groups) method.groups = best_groups(method, extent, limits);
  choose_chunk(method, limits);
  return method;
}

bool can_run(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  try {
    complete(method, extent, limits);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

BlockLayout block_layout(const Method& method) {
  BlockLayout block;
  for (const Role& role : method.roles) {
    // The workers' kSampleBytes, which the kernel checks against these.
    const int sample_bytes = role.path->kind == PathKind::half_path ? 40
                             : role.uses_tensor_cores()             ? 36
                                                                    : 16;
    block.sample_bytes = std::max(block.sample_bytes, sample_bytes);
    block.table_bytes += role_code(method, role).table_bytes;
    block.warps += role.warps.value();
  }
  block.fixed_bytes = block.table_bytes + block.warps * method.tile.value() * 2 * sizeof(float);
  return block;
}

GridLayout grid_layout(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  const int spans = divide_up(extent.voxels, method.groups.value() * method.tile.value());
  const int splits =
      std::clamp(limits.multiprocessors / spans, 1, divide_up(extent.samples, kMinSplitSamples));
  const int split_samples = round_up(divide_up(extent.samples, splits), kSampleQuantum);
  const int chunks = divide_up(split_samples, method.chunk.value());
  // A block that fills a multiprocessor stays for further spans, and so sets up only once.
  const bool stays =
      block_layout(method).warps > kMaxWarps / 2 || block_layout(method).table_bytes > 0;
  return {.blocks = stays ? std::min(spans, limits.multiprocessors) : spans,
          .splits = divide_up(extent.samples, split_samples),
          .split_samples = split_samples,
          .chunk_samples = round_up(divide_up(split_samples, chunks), kSampleQuantum)};
}

}  // namespace polytrig::fourier_sum
