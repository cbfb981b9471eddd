// Running a program on all inputs of a cell at once, with every rounding error accounted for.
#pragma once

#include <vector>

#include "kernels/program/program.hpp"
#include "kernels/proof/cell.hpp"

namespace polytrig::kernels::proof {

/// What is known of the floating-point number that a step computes.
struct Computed {
  Model model;
  Size grid = 0;  ///< It is a multiple of this power of two. Infinite for 0.
  /// If it came from an inexact rounding to nearest, which of the model's noise that rounding is.
  int last_rounding = -1;
  /// For a count, which is (bits + j * bits_in_turn) * grid in the cell's turn j.
  std::int64_t bits = 0, bits_in_turn = 0;
  bool is_count = false;
};

/// A program's results along one of the ways through its counts and selections.
using Outcome = std::vector<Computed>;

/// Every input of the cell has its results in one of these outcomes. There are none if the cell is
/// too wide to follow, if a step may overflow, or if an operation has no known bound.
std::vector<Outcome> execute(const Program& program, const FunctionSpec& spec, const Cell& cell);

/// The distance between numbers of `type` of this size.
Size spacing_at(Size size, Type type);

}  // namespace polytrig::kernels::proof
