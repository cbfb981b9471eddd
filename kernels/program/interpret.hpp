// Running a program without compiling it, with the bits that its source text gives.
#pragma once

#include <span>
#include <vector>

#include "kernels/program/program.hpp"

namespace polytrig::kernels {

/// For each of a function's results, its value at each input.
using Results = std::vector<std::vector<double>>;

/// The program must have one input. The special-function unit is taken to be ideal, so its results
/// are good for ranking candidates, but not for a check.
Results interpret(const Program& program, std::span<const double> inputs);

/// The same for a program with any number of inputs, and a row of `arguments` for each.
Results interpret_rows(const Program& program, const Results& arguments);

}  // namespace polytrig::kernels
