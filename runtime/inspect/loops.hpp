// Finds the loops in machine code. It uses the control-flow graph, because not every backward
// branch closes a loop.
#pragma once

#include <span>
#include <vector>

#include "runtime/inspect/sass.hpp"

namespace polytrig::runtime {

struct Loop {
  unsigned address = 0;  ///< Of the instruction that starts every iteration.
  int depth = 0;         ///< How many loops enclose it.
  bool innermost = true;
  std::vector<Instruction> body;  ///< In order of address, inner loops included.
  /// The iteration with the fewest instructions. It leaves out slow paths, such as that of sinf.
  std::vector<Instruction> shortest_iteration;
};

/// The loops, in order of address.
std::vector<Loop> find_loops(std::span<const Instruction> code);

}  // namespace polytrig::runtime
