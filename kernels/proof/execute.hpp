// Running a program on all inputs of a cell at once, with every rounding error accounted for.
#pragma once

#include <vector>

#include "kernels/program/program.hpp"
#include "kernels/proof/cell.hpp"
#include "kernels/proof/rounding.hpp"

namespace polytrig::kernels::proof {

/// A program's results along one of the ways through its counts and selections.
using Outcome = std::vector<Computed>;

/// Every input of the cell has its results in one of these outcomes. There are none if the cell is
/// too wide to follow, if a step may overflow, or if an operation has no known bound.
std::vector<Outcome> execute(const Program& program, const FunctionSpec& spec, const Cell& cell);

}  // namespace polytrig::kernels::proof
