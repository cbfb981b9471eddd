// The CPU's unit of work: a tile of outputs, which are the vector lanes, against a run of inputs.
//
// Forward, the inputs are the rows of k and the outputs those of x; the adjoint swaps them. Each
// output adds its terms in one fixed order, whatever the vector width and the number of threads.
#pragma once

#include <array>

#include "polytrig/fourier_sum.h"

namespace polytrig::fourier_sum::cpu {

constexpr int kTileOutputs = 64;
/// Inputs pass through the stages this many at a time, so that their phasors stay in the L1 cache.
constexpr int kStepInputs = 8;
constexpr int kStepPairs = kStepInputs * kTileOutputs;
/// A sum with more columns computes its phasors again for each group of this many.
constexpr int kTileColumns = 32;
constexpr int kMaxTerms = POLYTRIG_MAX_TERMS;

/// `kRows` rows with a value for each output of the tile.
template <class Value, int kRows>
using Rows = std::array<Value, kRows * kTileOutputs>;

/// What a coordinate product is multiplied by to give turns, sign included, as a sum of two parts.
struct TurnFactor {
  double high = 1, low = 0;
};

/// About 100 KiB, on the stack of the thread that sums it. Real is the type of phasors and sums.
template <class Real>
struct Tile {
  int terms;
  int columns;
  TurnFactor to_turns;
  double units_per_turn;  ///< The phasor stage takes its phases in this unit.

  const double* inputs;  ///< The step's coordinates, as [input][term].
  const Real* weights;   ///< The step's weights, for the tile's first column.
  long long weight_row;  ///< From one input's weights to the next one's, in Reals.

  alignas(64) Rows<double, kMaxTerms> outputs;
  alignas(64) Rows<float, kMaxTerms> float_outputs;
  alignas(64) Rows<Real, kStepInputs> phases, cosines, sines;
  /// As [column][real, imaginary]. The sums of a few steps are added to the totals at a time, so
  /// that the rounding error does not grow with the number of inputs.
  alignas(64) Rows<Real, 2 * kTileColumns> sums;
  alignas(64) Rows<double, 2 * kTileColumns> totals;
};

/// The vector loops of one method, for one instruction set.
template <class Real>
struct Stages {
  void (*phases)(Tile<Real>&);
  void (*phasors)(const Real* phases, Real* cosines, Real* sines, int count);
  void (*add_terms)(Tile<Real>&);
  void (*add_to_totals)(Tile<Real>&);
};

}  // namespace polytrig::fourier_sum::cpu
