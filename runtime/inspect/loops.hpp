// The loops of machine code, found in its flow graph: a branch backwards need not close one.
#pragma once

#include <span>
#include <vector>

#include "runtime/inspect/sass.hpp"

namespace polytrig::runtime {

struct Loop {
  unsigned address = 0;  ///< Of the instruction that starts every iteration.
  int depth = 0;         ///< How many loops enclose it.
  bool innermost = true;
  std::vector<Instruction> body;  ///< With that of inner loops, by address.
  /// The iteration with the fewest instructions. It leaves out slow paths, such as that of sinf.
  std::vector<Instruction> shortest_iteration;
};

/// By address.
std::vector<Loop> find_loops(std::span<const Instruction> code);

}  // namespace polytrig::runtime
