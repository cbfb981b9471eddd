// What a piece of machine code asks of a multiprocessor, in the terms of the model.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "runtime/inspect/inspect.hpp"

namespace polytrig::kernels {

/// Counts of warp instructions. They may be fractions, such as one element's share of an unrolled
/// loop.
struct Work {
  /// A shared-memory load of more than 4 bytes a lane counts twice, since it takes two passes.
  std::map<runtime::Pipe, double> instructions;
  double register_reads = 0;
  double three_read_instructions = 0;  ///< These read one of the two register banks twice.
  double float_multiplies = 0;

  [[nodiscard]] double on(runtime::Pipe pipe) const;

  void add(const Work& other, double factor);
};

Work work_of(std::span<const runtime::Instruction> instructions);

/// One pass through the kernel's hot loop, which is taken to be the longest that neither waits at a
/// barrier nor touches global memory. Slow paths are left out. Throws InputError without nvdisasm.
Work hot_loop_work(const runtime::KernelSpecimen& specimen, int architecture);

}  // namespace polytrig::kernels
