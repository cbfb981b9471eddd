// The microbenchmarks that a Machine's costs are fitted to.
#pragma once

#include <string>
#include <vector>

#include "kernels/model/work.hpp"
#include "polytrig/progress.hpp"

namespace polytrig::kernels {

struct Microbenchmark {
  std::string operation;  ///< A struct in skeletons/microbenchmark.cu.
  int fmas = 0;           ///< How many FMAs follow each operation.
};

/// What was measured for one pass of a microbenchmark's loop, with every multiprocessor full.
struct Observation {
  Microbenchmark benchmark;
  Work work;
  double clocks = 0;  ///< The clocks that a multiprocessor spends on one warp.
  double clock_mhz = 0;
  double power_w = 0;
};

/// The operation that measures each pipe other than the FMA pipe.
const std::map<runtime::Pipe, std::string>& pipe_operations();

/// Sleep, the two FMAs, and each pipe's operation alone and among FMAs.
std::vector<Microbenchmark> microbenchmarks();

runtime::KernelSpecimen microbenchmark_specimen(const Microbenchmark& benchmark);

/// Runs the microbenchmarks that the GPU has the instructions for, in about 20 seconds. Throws
/// InputError without a GPU, its energy counter or nvdisasm.
std::vector<Observation> observe_gpu(const Progress& progress = ignore_progress);

}  // namespace polytrig::kernels
