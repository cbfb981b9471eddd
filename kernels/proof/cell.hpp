// Cells: the sets of inputs on which the prover bounds an error in one go.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/families/function_spec.hpp"
#include "kernels/proof/model.hpp"

namespace polytrig::kernels::proof {

/// The inputs u + (quarters + 4 j) quarter turns, for u in [lo, hi] and j from 0 to `more_turns`.
/// So one cell holds the same piece of billions of turns. Unless the function is periodic, only
/// [lo, hi] is used. Neither u nor the whole input changes sign within a cell.
struct Cell {
  double lo = 0, hi = 0;
  std::int64_t quarters = 0, more_turns = 0;
};

/// Cells that together hold every input of a finite domain, of less than 2^48 turns.
std::vector<Cell> cells_of(const FunctionSpec& spec);

/// The cell of one input.
Cell cell_at(const FunctionSpec& spec, double x);

/// An input of the domain that is in the cell or next to it, in the turn farthest from 0.
double input_near(const FunctionSpec& spec, const Cell& cell);

/// Up to two cells that hold the same inputs, with [lo, hi] or with the turns divided between them.
/// The first gives nothing if [lo, hi] cannot be divided.
std::optional<std::vector<Cell>> split_interval(const FunctionSpec& spec, const Cell& cell);
std::vector<Cell> split_turns(const FunctionSpec& spec, const Cell& cell);

/// u is centre + radius * t, where t is the variable of a Model.
struct Centred {
  double centre = 0, radius = 0;
};
Centred centred(const Cell& cell);

Model input_model(const FunctionSpec& spec, const Cell& cell);

/// The least of (start + j * step) mod modulus for j from 0 to count - 1, in about log(count)
/// steps, as in Euclid's algorithm. The working precision must make sums of the numbers exact.
remez::Real least_residue(remez::Real start, remez::Real step, remez::Real modulus,
                          remez::Real count);

}  // namespace polytrig::kernels::proof
