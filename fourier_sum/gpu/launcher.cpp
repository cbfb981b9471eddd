#include "fourier_sum/gpu/launcher.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/gpu/source.hpp"
#include "fourier_sum/gpu/worker.hpp"
#include "runtime/device.hpp"
#include "runtime/nvrtc.hpp"

namespace polytrig::fourier_sum {
namespace {

/// 1 / (2 pi), as the sum of two doubles.
constexpr double kTurnsPerRadian = 0x1.45f306dc9c883p-3;
constexpr double kTurnsPerRadianRest = -0x1.6b01ec5417056p-57;

/// Scales each axis so that k is within 1 turn for each unit of x.
void set_points(Arguments& arguments, const GpuPoints& x, const GpuPoints& k,
                const SumOptions& options) {
  arguments.x = {reinterpret_cast<const void*>(x.coordinates.address()), x.count};
  arguments.k = {reinterpret_cast<const void*>(k.coordinates.address()), k.count};
  arguments.turns_per_unit = options.sign * (options.in_radians ? kTurnsPerRadian : 1);
  arguments.turns_per_unit_rest = options.in_radians ? options.sign * kTurnsPerRadianRest : 0;
  // An axis on which x or k is always 0 puts no bound on the other, so that is scaled away too.
  const int vanishing = x.are_doubles ? -2044 : -252;
  for (std::size_t axis = 0; axis < x.spreads.size(); ++axis) {
    int exponent = 0;
    const double fraction = std::frexp(k.spreads[axis].largest, &exponent);
    if (options.in_radians) exponent += std::ilogb(std::max(fraction, 0.5) * kTurnsPerRadian) + 1;
    const bool is_idle = x.spreads[axis].largest == 0 || fraction == 0;
    arguments.x.exponents[axis] = is_idle ? vanishing : exponent;
    arguments.k.exponents[axis] = is_idle ? vanishing : -exponent;
  }
}

/// x is within twice the range of the phases, and k within the path's units for a turn. A power of
/// two makes them alike for the role with the fewest units, as far as halves hold the others'.
float balance_of(const Method& method) {
  constexpr double kLargeHalf = 0x1p15;
  double fewest_units = kLargeHalf * kLargeHalf;
  double most_units = 1;
  for (const Role& role : method.roles) {
    if (!role.has_half_phases()) continue;
    const double units = role_facts(method, role).units_per_turn;
    fewest_units = std::min(fewest_units, units);
    most_units = std::max(most_units, units);
  }
  const double even = std::sqrt(fewest_units / (2 * std::max(method.fitted.phase_turns, 1.0)));
  // On a grid of round numbers, the products' rounding errors could be a function of the phase,
  // and add up. A factor that is not round makes them fall at random.
  constexpr double kOddFactor = 1.1892071;
  return static_cast<float>(kOddFactor *
                            std::max(std::exp2(std::round(std::log2(even))),
                                     std::exp2(std::ceil(std::log2(most_units / kLargeHalf)))));
}

/// One allocation holds the whole work space, and sets the arguments' pointers into it.
runtime::DeviceBuffer make_workspace(Arguments& arguments, const Method& method,
                                     const GridLayout& grid) {
  const std::size_t columns = *method.columns;
  const std::size_t span_bytes =
      columns * *method.groups * *method.tile * (method.fitted.has_double_totals ? 16 : 8);
  const auto lay_out = [&](std::uint64_t start) {
    std::uint64_t end = start;
    const auto take = [&]<class T>(T*& pointer, std::size_t bytes) {
      constexpr long long kAlignment = 256;
      pointer = reinterpret_cast<T*>(end);
      end += divide_up(static_cast<long long>(bytes), kAlignment) * kAlignment;
    };
    take(arguments.surveyed, arguments.survey_blocks * columns * sizeof(int));
    take(arguments.weight_exponents, columns * sizeof(int));
    for (std::size_t i = 0; i < method.roles.size(); ++i) {
      const RoleDivision& division = grid.roles[i];
      RoleWork& work = arguments.roles[i];
      work = {.share = division.share, .runs = division.runs, .crew_runs = division.crew_runs};
      const std::size_t run_bytes = worker_of(method, method.roles[i]).run_bytes;
      take(work.packed, division.runs * run_bytes);
      // As span_totals() in totals.cuh numbers them.
      if (method.is_resident()) continue;
      take(
          work.totals,
          (division.crews + (method.roles.size() == 1 ? division.crews : grid.spans)) * span_bytes);
    }
    return end - start;
  };
  runtime::DeviceBuffer workspace(lay_out(0));
  lay_out(workspace.address());
  return workspace;
}

runtime::LaunchShape pack_shape(const Method& method, const Extent& extent,
                                const DeviceLimits& limits) {
  // Few samples would keep few multiprocessors busy, so several blocks share their stores.
  constexpr unsigned kLeastThreads = 128;
  const unsigned threads = pack_threads(method);
  const auto blocks = static_cast<unsigned>(divide_up(extent.samples, threads));
  return {
      .grid = {blocks, std::clamp(limits.multiprocessors / blocks, 1U, threads / kLeastThreads)},
      .block = {threads}};
}

runtime::LaunchShape join_shape(const Method& method, const GridLayout& grid) {
  // A thread's loads follow one another, so several threads share a total of many crews.
  constexpr unsigned kThreadCrews = 4;
  constexpr unsigned kMostParts = 32;
  const unsigned parts = std::clamp(std::bit_floor(grid.splits / kThreadCrews), 1U, kMostParts);
  const unsigned width = kJoinThreads / parts;
  const long long span_totals = 1LL * *method.columns * *method.groups * *method.tile;
  return {.grid = {static_cast<unsigned>(grid.joined_spans),
                   static_cast<unsigned>(divide_up(span_totals, width))},
          .block = {width, parts}};
}

Matrix columns_of(Matrix matrix, long long first, long long count) {
  matrix.data = static_cast<char*>(matrix.data) +
                first * matrix.column_stride * element_bytes(matrix.element);
  matrix.columns = std::min(count, matrix.columns - first);
  return matrix;
}

}  // namespace

Launcher::Launcher(const Method& method, const Extent& extent, const DeviceLimits& limits,
                   const GpuPoints& x, const GpuPoints& k, const SumOptions& options)
    : pass_columns_(method.columns.value()) {
  const GridLayout grid = grid_layout(method, extent, limits);
  set_points(arguments_, x, k, options);
  arguments_.balance = balance_of(method);
  arguments_.inverse_balance = 1 / double{arguments_.balance};
  arguments_.survey_blocks = survey_blocks(method, extent.samples);
  arguments_.spans = grid.spans;
  arguments_.flush_runs = flush_samples(method) / kRunSamples;
  workspace_ = make_workspace(arguments_, method, grid);

  // The limits may be those of a lesser GPU, whose plan is to be tried on this one.
  const runtime::Module module(
      runtime::compile_cuda(gpu_source(method, x.are_doubles), runtime::gpu().architecture).cubin);
  const auto add = [&](const char* name, runtime::LaunchShape shape) {
    if (shape.grid.x == 0) return;
    shape.starts_early = !launches_.empty() && limits.architecture >= 90;
    launches_.push_back({module.kernel(name), shape});
  };
  const BlockLayout block = block_layout(method);
  const std::size_t shared_bytes = block.shared_bytes(*method.stage);
  add("sum_survey",
      {.grid = {static_cast<unsigned>(arguments_.survey_blocks)}, .block = {kSurveyThreads}});
  add("sum_pack", pack_shape(method, extent, limits));
  add("sum_pairs", {.grid = {static_cast<unsigned>(grid.blocks)},
                    .block = {static_cast<unsigned>(block.threads())},
                    .shared_bytes = shared_bytes});
  pairs_ = launches_.back().kernel;
  pairs_.allow_shared_bytes(shared_bytes);
  add("sum_join", join_shape(method, grid));
}

void Launcher::launch(const Matrix& weights, const Matrix& out, void* stream) const {
  Arguments arguments = arguments_;
  void* pointer = &arguments;
  for (long long first = 0; first < weights.columns; first += pass_columns_) {
    arguments.weights = columns_of(weights, first, pass_columns_);
    arguments.out = columns_of(out, first, pass_columns_);
    for (const Launch& step : launches_) {
      runtime::LaunchShape shape = step.shape;
      shape.stream = stream;
      step.kernel.launch_with(shape, &pointer);
    }
  }
}

}  // namespace polytrig::fourier_sum
