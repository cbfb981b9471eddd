// What the host hands to the kernels. Both sides include this file.
#pragma once

#include "fourier_sum/skeletons/matrix.cuh"

namespace polytrig::fourier_sum {

/// Samples are packed, copied and shared out in runs of this many.
constexpr int kRunSamples = 32;
/// A tile of the tensor cores has so many. Resident samples are shared out in these steps.
constexpr int kStepSamples = 8;
/// Two scalar roles with resident samples take turns: of so many samples, the second role has one.
constexpr int kTurnSamples = 4;
/// The most columns of one pass. A wider sum takes several passes.
constexpr int kMaxPassColumns = 32;
constexpr int kMaxAxes = 32;
constexpr int kMaxRoles = 4;
/// A role's share is a number of parts out of this many.
constexpr int kShareParts = 4096;

/// Shared memory starts with the counters of partners (crew.cuh), or of tiles (resident.cuh).
constexpr int kPartnerCounterBytes = 128, kTileCounterBytes = 512;
constexpr int kRingBarrierBytes = 128;
constexpr int kSurveyThreads = 1024;
constexpr int kJoinThreads = 256;

/// x or k in the GPU's memory, one axis after another.
struct Points {
  const void* coordinates;
  int count;
  /// Each axis is multiplied by 2 to this power. That leaves the phases as they are, but brings
  /// every k within 1, so the arrays' units cannot change a bit of the result.
  int exponents[kMaxAxes];  // NOLINT(modernize-avoid-c-arrays)
};

/// A role sums `runs` runs of samples for each span of voxels. Laid end to end, span after span,
/// these runs are cut into equal stretches, one for each of the role's crews.
struct RoleWork {
  char* packed;  ///< Its runs, in the form that its worker reads.
  void* totals;  ///< Where its crews leave their sums.
  int share;     ///< Of the runs that the roles before it leave.
  int runs;
  long long crew_runs;
};

struct Arguments {
  Points x, k;
  /// The sign, divided by 2 pi if the phases are in radians, as the sum of two doubles.
  double turns_per_unit, turns_per_unit_rest;
  /// Half-precision phases multiply x and divide k by this, to keep both clear of underflow.
  float balance;
  double inverse_balance;
  Matrix weights, out;

  int* surveyed;      ///< [survey block][column]: the exponents of the largest weights.
  int survey_blocks;  ///< 0 if the weights are so few that each block of sum_pack reads them all.
  int* weight_exponents;

  int spans;
  /// A worker empties its sums into the totals after this many runs, which are whole stages.
  int flush_runs;
  RoleWork roles[kMaxRoles];  // NOLINT(modernize-avoid-c-arrays)
};

/// How many of the first `lots` lots of samples that are on offer a role takes.
POLYTRIG_HOST_DEVICE constexpr int lots_taken(int lots, int share) {
  return static_cast<int>((static_cast<long long>(lots) * share + kShareParts / 2) / kShareParts);
}

}  // namespace polytrig::fourier_sum
