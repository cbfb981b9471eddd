// How a completed method's blocks use shared memory, and how they divide a sum.
#pragma once

#include <vector>

#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

/// The sizes of a completed GPU method's block.
struct BlockLayout {
  int warps = 0;
  int table_bytes = 0;
  int sample_bytes = 0;  ///< What all the crews' rings take for each sample of a stage.
  int fixed_bytes = 0;   ///< Tables, barriers and resident samples.

  [[nodiscard]] int threads() const { return 32 * warps; }
  [[nodiscard]] int shared_bytes(int samples) const { return fixed_bytes + samples * sample_bytes; }
};

BlockLayout block_layout(const Method& method);

/// The part of a block that is one role's.
BlockLayout role_layout(const Method& method, const Role& role);

/// The shared memory that comes before the roles' parts.
int counter_bytes(const Method& method);

/// See RoleWork in skeletons/arguments.cuh.
struct RoleDivision {
  int share = 0;
  int runs = 0;
  int lots = 0;
  long long crew_runs = 0;
  int crews = 0;  ///< That have work.
};

/// How a completed GPU method's blocks cover an input.
struct GridLayout {
  int blocks = 0;
  int splits = 0;  ///< Into how many stretches of split_samples a span's samples go.
  /// The most that one crew would sum for a span, if its role had them all.
  int split_samples = 0;
  int chunk_samples = 0;  ///< Of one stage in shared memory.
  int spans = 0;
  std::vector<RoleDivision> roles{};
  /// The spans that sum_join must look at: none if every crew finishes its own.
  int joined_spans = 0;
  /// Two roles take the same whole spans, and their warps finish them in pairs.
  bool has_partners = false;
};

GridLayout grid_layout(const Method& method, const Extent& extent, const DeviceLimits& limits);

/// The roles get so many samples at a time: see skeletons/dealing.cuh.
int lot_samples(const Method& method);

/// The length of a running sum: as many whole stages as a chunk holds.
int flush_samples(const Method& method);

/// The blocks of sum_survey, which is left out if this is 0.
int survey_blocks(const Method& method, int samples);

}  // namespace polytrig::fourier_sum
