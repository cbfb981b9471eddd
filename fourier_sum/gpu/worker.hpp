// What the host must know of a role's worker: which skeleton it is, and how much it takes.
#pragma once

#include "fourier_sum/method.hpp"

namespace polytrig::fourier_sum {

enum class WorkerKind {
  scalar,  ///< Phases and sums on the ordinary pipes.
  tensor,  ///< Phases on the tensor cores.
  polar,   ///< The same, and the weights' angles join the phases.
  matrix,  ///< Phases and sums on the tensor cores.
};

struct Worker {
  WorkerKind kind = WorkerKind::scalar;
  PathCode path;
  int run_bytes = 0;
  /// For the coordinates and the sums of 32 voxels.
  int tile_registers = 0;

  int phase_layers = 0;  ///< The tensor cores' products for one tile of phases.
  /// The rest is for a matrix worker.
  int column_tiles = 0;
  bool splits_weights = false;
  int weight_matrices = 0;
  int products = 0;   ///< Of words and weights, for one tile of phases and one of columns.
  int additions = 0;  ///< How many of those go to the same sums.
  bool sums_by_warpgroup = false;

  /// How many lanes divide a voxel's terms, if they are summed on the ordinary pipes.
  [[nodiscard]] int voxel_lanes() const { return kind == WorkerKind::scalar ? 1 : 4; }
};

WorkerKind worker_kind(const Role& role);

bool has_worker(const Method& method, WorkerKind kind);

/// The method's phases and columns must have been decided.
Worker worker_of(const Method& method, const Role& role);

/// Whether the weights are scaled by a power of two. Only real float sums can do without.
bool scales_weights(const Method& method);

/// Whether the tensor cores keep two bits beyond a float's while they add, and not just one.
bool adds_in_quarters(int architecture);

/// For each block of sum_pack. Several roles need many samples to share out at once, but one role
/// is better off with many small blocks.
int pack_threads(const Method& method);

constexpr long long divide_up(long long count, long long size) { return (count + size - 1) / size; }

}  // namespace polytrig::fourier_sum
