#include "fourier_sum/gpu/worker.hpp"

#include <algorithm>

namespace polytrig::fourier_sum {
namespace {

/// The tensor cores' right-hand operands for a run, if each step has one block.
constexpr int kRunBlockBytes = 1024;

int rounded_up(int count, int multiple) {
  return static_cast<int>(divide_up(count, multiple)) * multiple;
}

/// As in half_phases.cuh and double_phases.cuh.
int phase_layers(Phases phases, int axes) {
  if (phases == Phases::dmma) return axes / 4 + 1;
  const int lane_terms = (axes <= 3 ? 4 : 3) * ((axes + 3) / 4) + (axes % 4 == 0 ? 1 : 0);
  return (lane_terms + 3) / 4;
}

void describe_scalar(Worker& worker, Phases phases, const SumForm& form, int columns,
                     int sum_bytes) {
  const int term_bytes = phases == Phases::fma ? 4 : 8;
  const int terms = phases == Phases::compensated ? 2 * form.axes + 1
                                                  : form.axes + (form.squares_weights ? 0 : 1);
  const int weight_bytes = form.squares_weights ? sum_bytes / 2 : sum_bytes;
  const int sample_bytes = rounded_up(terms * term_bytes, weight_bytes) + columns * weight_bytes;
  worker.run_bytes = kRunSamples * rounded_up(sample_bytes, 16);
  worker.tile_registers = (form.axes * term_bytes + columns * sum_bytes) / 4;
}

void describe_tensor(Worker& worker, const SumForm& form, int columns, int sum_bytes) {
  const int weight_bytes = form.squares_weights ? sum_bytes / 2 : sum_bytes;
  worker.run_bytes = worker.phase_layers * kRunBlockBytes + kRunSamples * columns * weight_bytes;
  // Four lanes share a voxel, and each keeps its own sums.
  worker.tile_registers = 8 * worker.phase_layers + columns * sum_bytes;
}

void describe_polar(Worker& worker) {
  constexpr int kDitherBytes = 32;
  worker.run_bytes = worker.phase_layers * kRunBlockBytes + kRunSamples * 4 + kDitherBytes;
  worker.tile_registers = 8 * worker.phase_layers + 16;
}

void describe_matrix(Worker& worker, int columns) {
  const bool has_spare_columns = columns <= 2 && !worker.path.corrects_in_bytes;
  worker.column_tiles = (columns + 3) / 4;
  worker.splits_weights = worker.path.is_split || has_spare_columns;
  worker.weight_matrices = worker.splits_weights && !has_spare_columns ? 2 : 1;
  worker.products =
      worker.path.words + (worker.path.corrects_in_bytes ? 0 : worker.weight_matrices - 1);
  worker.run_bytes =
      (worker.phase_layers + worker.weight_matrices * worker.column_tiles) * kRunBlockBytes;
  // Second words have sums of their own if they are stacked, or from a table, or bytes.
  const bool stacks_words = worker.weight_matrices == 1 && !worker.sums_by_warpgroup;
  const int sum_sets = stacks_words || worker.path.table_bytes > 0 || worker.path.corrects_in_bytes
                           ? worker.path.words
                           : 1;
  worker.additions = worker.products - (sum_sets - 1);
  worker.tile_registers = 8 * (worker.phase_layers + sum_sets * worker.column_tiles);
}

}  // namespace

WorkerKind worker_kind(const Role& role) {
  if (role.path->kind == PathKind::half_path) return WorkerKind::matrix;
  if (role.path->kind == PathKind::polar_path) return WorkerKind::polar;
  return role.uses_tensor_cores() ? WorkerKind::tensor : WorkerKind::scalar;
}

bool has_worker(const Method& method, WorkerKind kind) {
  return std::ranges::count(method.roles, kind, worker_kind) > 0;
}

Worker worker_of(const Method& method, const Role& role) {
  const SumForm& form = method.fitted.form;
  const int columns = method.columns.value();
  const int sum_bytes = role.path->kind == PathKind::double_path ? 16 : 8;
  Worker worker{.kind = worker_kind(role), .path = role_facts(method, role)};
  if (worker.kind == WorkerKind::scalar) {
    describe_scalar(worker, role.phases.value(), form, columns, sum_bytes);
    return worker;
  }
  worker.phase_layers = phase_layers(role.phases.value(), form.axes);
  if (worker.kind == WorkerKind::polar) {
    describe_polar(worker);
  } else if (worker.kind == WorkerKind::tensor) {
    describe_tensor(worker, form, columns, sum_bytes);
  } else {
    worker.sums_by_warpgroup = method.sums == Sums::wgmma;
    describe_matrix(worker, columns);
  }
  return worker;
}

bool scales_weights(const Method& method) {
  return !method.fitted.form.squares_weights || has_worker(method, WorkerKind::matrix);
}

bool adds_in_quarters(int architecture) { return architecture == 90 || architecture / 10 == 10; }

int pack_threads(const Method& method) { return method.roles.size() > 1 ? 1024 : 256; }

}  // namespace polytrig::fourier_sum
