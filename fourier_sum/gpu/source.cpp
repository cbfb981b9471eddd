#include "fourier_sum/gpu/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "fourier_sum/embedded.hpp"
#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/gpu/worker.hpp"
#include "kernels/embedded.hpp"

namespace polytrig::fourier_sum {
namespace {

constexpr const char* kShapeHeader = R"(#pragma once
namespace polytrig::fourier_sum {{
constexpr int kArchitecture = {}, kAxes = {}, kColumns = {}, kRoles = {};
constexpr int kWarps = {}, kTileVoxels = {}, kGroups = {}, kUnroll = {}, kStageRuns = {};
constexpr int kRingStages = {}, kPackThreads = {}, kLotSamples = {};
constexpr int kResidentOffset = {}, kFirstSamples = {}, kSecondSamples = {};
constexpr bool kHasComplexWeights = {}, kSquaresWeights = {}, kScalesWeights = {};
constexpr bool kAddsInQuarters = {}, kHasPartners = {}, kIsResident = {}, kTakesTurns = {};
using Coordinate = {};
using Given = {};  // The parts of the caller's weights and results.
using Total = {};
}}
)";

constexpr const char* kTeamHeader = R"({}#include "fourier_sum/gpu/skeletons/crew.cuh"
namespace polytrig::fourier_sum {{
{}using Roles = Team<{}>;
}}
)";

/// An asm statement needs each register by number, so each length of row has its own text.
constexpr const char* kWarpgroupInstruction = R"(  template <bool kAdds>
  static __device__ void {name}(float (&d)[{tiles}][4], const Half2 (&a)[4], unsigned long long b) {{
    asm volatile("wgmma.mma_async.sync.aligned.m64n{width}{types}"
                 " {{%{d}}}, {{%{a}}}, %{b}, %{adds}, {options};"
                 : {results}
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "n"(kAdds ? 1 : 0));
  }}
)";

std::string warpgroup_instruction(int tiles) {
  const int count = 4 * tiles;
  std::vector<int> numbers;
  std::vector<std::string> results;
  for (int i = 0; i < count; ++i) {
    numbers.push_back(i);
    results.push_back(fmt::format("\"+f\"(d[{}][{}])", i / 4, i % 4));
  }
  const std::vector<int> left = {count, count + 1, count + 2, count + 3};
  const auto function = [&](const char* name, const char* types, const char* options) {
    return fmt::format(kWarpgroupInstruction, fmt::arg("name", name), fmt::arg("types", types),
                       fmt::arg("options", options), fmt::arg("tiles", tiles),
                       fmt::arg("width", 8 * tiles),
                       fmt::arg("d", fmt::format("{}", fmt::join(numbers, ", %"))),
                       fmt::arg("a", fmt::format("{}", fmt::join(left, ", %"))),
                       fmt::arg("b", count + 4), fmt::arg("adds", count + 5),
                       fmt::arg("results", fmt::format("{}", fmt::join(results, ", "))));
  };
  return fmt::format("template <>\nstruct WarpgroupInstruction<{}> {{\n{}{}}};\n", tiles,
                     function("start_halves", "k16.f32.f16.f16", "1, 1, 0"),
                     function("start_bytes", "k32.f32.e4m3.e4m3", "1, 1"));
}

const char* product_type(bool is_by_warpgroup) {
  return is_by_warpgroup ? "WarpgroupProduct" : "WarpProduct";
}

/// The role that decides the voxels' side of this one's half phases. With resident samples the
/// roles share it, and a half path has the say.
const Role& voxel_role(const Method& method, const Role& role) {
  const auto half = std::ranges::find(method.roles, WorkerKind::matrix, worker_kind);
  return method.is_resident() && half != method.roles.end() ? *half : role;
}

/// Wraps a path's code in its role's worker.
PathCode worker_code(const Method& method, const Role& role, const Worker& worker, PathCode code) {
  const auto include = [&](const char* skeleton) {
    code.definitions += fmt::format("#include \"fourier_sum/gpu/skeletons/{}.cuh\"\n", skeleton);
  };
  if (role.path->kind == PathKind::function) code.type = fmt::format("Calls<{}>", code.type);
  if (worker.kind == WorkerKind::scalar) {
    include("scalar_worker");
    const char* product = has_factored_product(method, role) ? "FactoredProduct"
                          : role.phases == Phases::fma       ? "DotProduct<float>"
                          : role.phases == Phases::f64       ? "DotProduct<double>"
                                                             : "CompensatedProduct";
    code.type = fmt::format("ScalarWorker<{}, {}>", code.type, product);
    return code;
  }

  if (worker.kind == WorkerKind::polar) {
    include("polar_worker");
    code.type = fmt::format("PolarWorker<{}>", code.type);
    return code;
  }

  const bool is_matrix = worker.kind == WorkerKind::matrix;
  include(role.phases == Phases::dmma ? "double_phases" : "half_phases");
  include(is_matrix ? "matrix_worker" : "tensor_worker");
  const Role& leader = voxel_role(method, role);
  const std::string phases =
      role.phases == Phases::dmma
          ? "DoublePhases"
          : fmt::format("HalfPhases<{}, {}, {}>", product_type(role.phases == Phases::wgmma),
                        worker_kind(leader) == WorkerKind::matrix,
                        role_facts(method, leader).turn_grid);
  code.type = is_matrix ? fmt::format("MatrixWorker<{}, {}, {}, {}, {}>", code.type, phases,
                                      product_type(worker.sums_by_warpgroup), worker.splits_weights,
                                      code.corrects_in_bytes)
                        : fmt::format("TensorWorker<{}, {}>", code.type, phases);
  return code;
}

/// The lengths, in tiles, of the rows that the method multiplies with wgmma.
std::set<int> warpgroup_rows(const Method& method) {
  std::set<int> rows;
  for (const Role& role : method.roles) {
    if (role.phases == Phases::wgmma) rows.insert(kRunSamples / 8);
    const Worker worker = worker_of(method, role);
    if (worker.sums_by_warpgroup) rows.insert(worker.column_tiles);
  }
  return rows;
}

std::string team_header(const Method& method) {
  std::string definitions;
  std::vector<std::string> roles;
  int first_warp = 0;
  int shared_offset = counter_bytes(method);
  for (const Role& role : method.roles) {
    const Worker worker = worker_of(method, role);
    const PathCode code = worker_code(method, role, worker,
                                      role_code(method, role, fmt::format("path{}", roles.size())));
    definitions += code.definitions;
    roles.push_back(fmt::format("Role<{}, {}, {}, {}, {}, {}, {}>", code.type, roles.size(),
                                first_warp, *role.warps, shared_offset, worker.run_bytes,
                                code.table_bytes));
    first_warp += *role.warps;
    shared_offset += role_layout(method, role).shared_bytes(*method.stage);
  }
  std::string instructions;
  for (const int tiles : warpgroup_rows(method)) instructions += warpgroup_instruction(tiles);
  return fmt::format(kTeamHeader, definitions, instructions,
                     fmt::join(roles, ",\n                   "));
}

}  // namespace

runtime::Source gpu_source(const Method& method, bool has_double_coordinates) {
  const auto real = [](bool is_wide) { return is_wide ? "double" : "float"; };
  const Method::Fitting& fitted = method.fitted;
  SourceFiles files = embedded_files();
  files.insert(kernels::embedded_files().begin(), kernels::embedded_files().end());
  files["generated/shape.cuh"] = fmt::format(
      kShapeHeader, fitted.architecture, fitted.form.axes, *method.columns, method.roles.size(),
      block_layout(method).warps, *method.tile, *method.groups, *method.unroll,
      *method.stage / kRunSamples, fitted.ring_stages, pack_threads(method), lot_samples(method),
      counter_bytes(method) + block_layout(method).table_bytes, fitted.resident_samples[0],
      fitted.resident_samples[1], is_complex(fitted.form.weights), fitted.form.squares_weights,
      scales_weights(method), adds_in_quarters(fitted.architecture), fitted.has_partners,
      method.is_resident(), takes_turns(method), real(has_double_coordinates),
      real(is_double(fitted.form.weights)), real(fitted.has_double_totals));
  files["generated/team.cuh"] = team_header(method);
  runtime::Source source = runtime::make_source("fourier_sum/gpu/skeletons/kernels.cu", files);
  // NVRTC's optimiser does not see that the crews' state is in uniform registers. To save others,
  // it would repeat the reduction that sinf and cosf share. The launch bounds still set the limit.
  if (std::ranges::any_of(method.roles,
                          [](const Role& role) { return role.path->name == "sinf"; })) {
    source.options = {"--maxrregcount=255"};
  }
  std::ranges::copy(method.compiler_options, std::back_inserter(source.options));
  source.architecture_specific = !warpgroup_rows(method).empty();
  return source;
}

}  // namespace polytrig::fourier_sum
