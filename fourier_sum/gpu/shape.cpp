#include "fourier_sum/gpu/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <variant>

#include "fourier_sum/gpu/cost.hpp"
#include "fourier_sum/gpu/errors.hpp"
#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/gpu/worker.hpp"
#include "fourier_sum/skeletons/arguments.cuh"

namespace polytrig::fourier_sum {
namespace {

/// Longer stages gain nothing, and make a small sum wait for its first one.
constexpr int kLongestStageSamples = 512;

/// The warps of a warpgroup multiply by the same samples, so they must be in one crew.
int group_multiple(const Method& method) {
  const auto uses_wgmma = [](const Role& role) { return role.phases == Phases::wgmma; };
  return method.sums == Sums::wgmma || std::ranges::any_of(method.roles, uses_wgmma) ? 4 : 1;
}

/// As few passes as the registers allow, of even width.
int pass_columns(const Method& method) {
  if (has_worker(method, WorkerKind::polar)) return 1;
  int most = kMaxPassColumns;
  for (const Role& role : method.roles) {
    const int sum_words = role.path->kind == PathKind::double_path ? 2 : 1;
    // A tensor worker's lane has sums for four times as many voxels.
    most = std::min(
        most, kMaxPassColumns / sum_words / (worker_kind(role) == WorkerKind::tensor ? 4 : 1));
  }
  const long long columns = method.fitted.form.columns;
  return static_cast<int>(divide_up(columns, divide_up(columns, most)));
}

int most_tile_registers(const Method& method) {
  int registers = 0;
  for (const Role& role : method.roles) {
    registers = std::max(registers, worker_of(method, role).tile_registers);
  }
  return registers;
}

struct BlockShape {
  int warps, tile, unroll;
};

/// A large tile shares each operand more widely, and many warps hide more waits, but both take
/// registers. These are the balances that the tuner finds on Hopper, for the baseline as for the
/// rest.
BlockShape preferred_shape(const Method& method, int samples) {
  const int registers = most_tile_registers(method);
  int words = 0;
  for (const Role& role : method.roles) words = std::max(words, role_facts(method, role).words);
  const bool has_matrix = has_worker(method, WorkerKind::matrix);
  const bool has_doubles = method.roles[0].path->kind == PathKind::double_path;
  if (worker_kind(method.roles[0]) == WorkerKind::polar && registers <= 24) return {32, 32, 4};
  if (!has_doubles && registers <= 16) {
    // With few samples a tile soon ends, and it takes more warps to hide the waits at its ends.
    constexpr int kFewSamples = 1500;
    const bool fits = method.sums != Sums::wgmma && method.tile.value_or(64) <= 64;
    const bool needs_warps = !has_matrix || (samples < kFewSamples && fits);
    if (method.roles.size() > 1 && needs_warps) {
      // Beside a polynomial that is unrolled further, the SFU's warps fall behind.
      return {32, 64, method.roles.back().path->name == "poly" ? 2 : 4};
    }
    if (!has_matrix && method.roles[0].phases == Phases::fma && registers <= 7) {
      return {32, method.roles[0].path->name == "sinf" ? 32 : 128, 2};
    }
  }
  // A conversion and then a lookup make a long chain, which takes more warps to hide.
  if (registers <= 24 && method.sums != Sums::wgmma && method.roles.size() == 1 &&
      role_facts(method, method.roles[0]).converts_phases) {
    return {24, 64, 4};
  }
  // The loop needs these beside the tile's. A warpgroup holds a whole run's phases and words.
  const int working = method.sums == Sums::wgmma ? 40 + 20 * words : has_matrix ? 48 : 56;
  const int unroll = has_matrix ? 4 : 2;
  const int smallest = has_worker(method, WorkerKind::scalar) ? 32 : 16;
  const int largest = has_matrix && method.sums != Sums::wgmma ? 128 : 64;
  constexpr std::array<std::pair<int, int>, 8> kWarpsAndTiles = {
      {{16, 128}, {16, 64}, {16, 32}, {12, 32}, {16, 16}, {12, 16}, {8, 64}, {8, 32}}};
  for (const auto& [warps, tile] : kWarpsAndTiles) {
    const int room = std::min(255, 2048 / warps / 8 * 8) - working;
    if (tile >= smallest && tile <= largest && registers * tile / 32 <= room) {
      return {warps, tile, unroll};
    }
  }
  return {8, smallest, 1};
}

void choose_warps(Method& method, int preferred_warps) {
  // Multiples of 4 give each of a multiprocessor's four schedulers the same team.
  const int each = std::max(preferred_warps / static_cast<int>(method.roles.size()) / 4 * 4, 4);
  int total = 0;
  for (Role& role : method.roles) {
    role.warps = role.warps.value_or(each);
    total += *role.warps;
    const int groups = method.groups.value_or(group_multiple(method));
    if (groups % group_multiple(method) != 0) refuse(method, "needs groups in fours for wgmma");
    if (*role.warps % groups != 0) {
      refuse(method, fmt::format("cannot divide {} warps into {} groups", *role.warps, groups));
    }
  }
  if (total > kMaxWarps)
    refuse(method, fmt::format("has {} warps; the limit is {}", total, kMaxWarps));
}

/// The longest running sum whose roundings stay within the extent's allowance.
int longest_chunk(const Method& method, const Extent& extent) {
  double error = extent.max_adding_error;
  // MRI-Q's allowance is about the error of float phases. With exact ones, its sums on the tensor
  // cores would be the largest error of all.
  if (const Role& role = method.roles[0]; extent.form.squares_weights && role.has_double_phases() &&
                                          worker_kind(role) == WorkerKind::matrix) {
    error = std::min(error, role_facts(method, role).max_error);
  }
  const double allowed = error / running_sum_error(method, kRunSamples);
  const auto needed = divide_up(std::min(extent.samples, kMaxChunkSamples), kRunSamples);
  return kRunSamples * static_cast<int>(std::max(1.0, std::min<double>(allowed, needed)));
}

/// Returns false if even the shortest stage does not fit.
bool choose_stage(Method& method, const DeviceLimits& limits) {
  const int shortest = method.stage.value_or(kRunSamples);
  if (block_layout(method).shared_bytes(shortest) > limits.max_shared_bytes)
    method.fitted.ring_stages = 1;
  const BlockLayout block = block_layout(method);
  const int fitting = (limits.max_shared_bytes - block.fixed_bytes) / block.sample_bytes;
  const int chunk_runs = *method.chunk / kRunSamples;
  const int most_runs = std::clamp(
      method.stage.value_or(std::min(fitting, kLongestStageSamples)) / kRunSamples, 1, chunk_runs);
  // Stages of an even length fill a short chunk better than the longest would.
  const auto even_runs = static_cast<int>(chunk_runs / divide_up(chunk_runs, most_runs));
  const bool is_short = !method.stage && chunk_runs % most_runs > chunk_runs / 4;
  method.stage = kRunSamples * (is_short ? even_runs : most_runs);
  return *method.stage <= fitting;
}

/// Totals are floats while they have few parts, and a float's roundings do not matter.
bool needs_double_totals(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  const GridLayout grid = grid_layout(method, extent, limits);
  const long long parts = divide_up(grid.split_samples, flush_samples(method)) +
                          1LL * grid.splits * std::ssize(method.roles);
  return parts > kMostFloatTotalParts || 2 * kFloatTotalError > extent.max_adding_error ||
         method.roles[0].path->kind == PathKind::double_path;
}

Method streamed_shape(Method method, const Extent& extent, const DeviceLimits& limits) {
  const BlockShape preferred = preferred_shape(method, extent.samples);
  method.unroll = method.unroll.value_or(preferred.unroll);
  choose_warps(method, preferred.warps);

  int most_groups = 0;
  for (const Role& role : method.roles) most_groups = std::gcd(most_groups, *role.warps);
  // Roles overlap poorly on smaller tiles, which the cost model does not see.
  const int least_tile = method.roles.size() > 1 ? 64 : 32;
  const int smallest_tile = method.tile.value_or(std::min(preferred.tile, least_tile));
  std::optional<Method> best;
  double least_seconds = std::numeric_limits<double>::infinity();
  int least_bytes = std::numeric_limits<int>::max();
  for (int tile = method.tile.value_or(preferred.tile); tile >= smallest_tile; tile /= 2) {
    for (int groups = most_groups; groups >= 1; --groups) {
      if (most_groups % groups != 0 || groups % group_multiple(method) != 0 ||
          groups != method.groups.value_or(groups)) {
        continue;
      }
      Method shaped = method;
      shaped.tile = tile;
      shaped.groups = groups;
      if (!choose_stage(shaped, limits)) {
        least_bytes = std::min(least_bytes, block_layout(shaped).shared_bytes(*shaped.stage));
      } else if (const double seconds = estimated_seconds(shaped, extent, limits);
                 seconds < least_seconds) {
        least_seconds = seconds;
        best = std::move(shaped);
      }
    }
  }
  if (!best) {
    refuse(method, fmt::format("needs {} bytes of shared memory, and this GPU has {}", least_bytes,
                               limits.max_shared_bytes));
  }
  best->fitted.has_partners = grid_layout(*best, extent, limits).has_partners;
  return *best;
}

/// A warp that takes every role has the sums of both, and hides its waits less well.
BlockShape preferred_resident_shape(const Method& method, const Extent& extent,
                                    const DeviceLimits& limits) {
  BlockShape shape = preferred_shape(method, extent.samples);
  shape.tile = std::min(shape.tile, 64);
  // A scalar loop with registers to spare takes a wider tile, if every warp still gets one.
  // NVRTC 13.0 orders that loop badly for mix:9, which would lose a tenth.
  constexpr int kWideTile = 96;
  if (shape.tile == 64 && has_worker(method, WorkerKind::scalar) &&
      method_name(method) != "mix:9" && most_tile_registers(method) <= 5 &&
      extent.voxels >= kWideTile * shape.warps * limits.multiprocessors) {
    shape.tile = kWideTile;
  }
  if (has_worker(method, WorkerKind::matrix) && most_tile_registers(method) <= 16) {
    shape.warps = method.roles.size() == 1 ? 24 : 20;
  }
  return shape;
}

/// The method with its samples in shared memory, or why it cannot have that.
std::variant<Method, std::string> resident_shape(Method method, const Extent& extent,
                                                 const DeviceLimits& limits) {
  const auto& roles = method.roles;
  const auto all_have = [&](Phases phases) {
    return std::ranges::count(roles, phases, &Role::phases) == std::ssize(roles);
  };
  // Two paths in floats overlap so much better on their own warps that streaming pays sooner.
  const bool are_floats =
      roles.size() > 1 && all_have(Phases::mma) && !has_worker(method, WorkerKind::matrix);
  const int most = are_floats ? 416 : 1024;
  if (extent.samples > most) return fmt::format("at most {} samples", most);
  if (group_multiple(method) > 1 || method.groups > 1) return "groups=1, and no wgmma";
  const bool can_interleave =
      all_have(Phases::mma) && std::ranges::count(roles, WorkerKind::matrix, worker_kind) < 2;
  const bool can_take_turns = all_have(Phases::fma) && roles.back().share == 1.0 / kTurnSamples;
  if (roles.size() > 1 &&
      (roles.size() > 2 || method.columns > 1 || !(can_interleave || can_take_turns))) {
    return "one path, or else one column and two paths: with phases=mma and not both in halves, "
           "or with phases=fma and shares=0.75";
  }
  const BlockShape preferred = preferred_resident_shape(method, extent, limits);
  method.schedule = Schedule::resident;
  method.tile = method.tile.value_or(preferred.tile);
  method.unroll = method.unroll.value_or(preferred.unroll);
  method.groups = 1;
  method.stage = kRunSamples;
  for (Role& role : method.roles)
    role.warps = role.warps.value_or(preferred.warps / std::ssize(roles));
  choose_warps(method, preferred.warps);
  if (extent.voxels < method.tile) return "a whole tile of voxels";

  const GridLayout grid = grid_layout(method, extent, limits);
  std::ranges::transform(grid.roles, method.fitted.resident_samples.begin(),
                         [&](const RoleDivision& role) { return role.lots * lot_samples(method); });
  const auto [first, second] = method.fitted.resident_samples;
  if ((takes_turns(method) ? first + second : std::max(first, second)) > method.chunk) {
    return "a chunk that holds each running sum";
  }
  if (block_layout(method).fixed_bytes > limits.max_shared_bytes) return "more shared memory";
  return method;
}

Method fastest_shape(const Method& method, const Extent& extent, const DeviceLimits& limits) {
  if (method.must_be_streamed()) return streamed_shape(method, extent, limits);
  const auto shaped = resident_shape(method, extent, limits);
  const Method* resident = std::get_if<Method>(&shaped);
  if (method.is_resident()) {
    if (resident != nullptr) return *resident;
    refuse(method, fmt::format("needs, for schedule=resident, {}", std::get<std::string>(shaped)));
  }
  const Method streamed = streamed_shape(method, extent, limits);
  const bool is_faster = resident != nullptr && estimated_seconds(*resident, extent, limits) <
                                                    estimated_seconds(streamed, extent, limits);
  return is_faster ? *resident : streamed;
}

}  // namespace

Method with_launch_shape(Method method, const Extent& extent, const DeviceLimits& limits) {
  if (method.sums && !has_worker(method, WorkerKind::matrix)) {
    refuse(method, "has no half path, for which `sums` is meant");
  }
  if (method.tile == 16 && has_worker(method, WorkerKind::scalar)) {
    refuse(method, "needs phases from the tensor cores for tile=16");
  }
  if (method.columns > 1 && has_worker(method, WorkerKind::polar)) {
    refuse(method, "sums one column in a pass");
  }
  method.columns = method.columns.value_or(pass_columns(method));
  method.chunk = method.chunk.value_or(longest_chunk(method, extent));
  method = fastest_shape(method, extent, limits);
  method.fitted.has_double_totals = needs_double_totals(method, extent, limits);
  return method;
}

}  // namespace polytrig::fourier_sum
