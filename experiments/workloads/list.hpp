// The workloads, one file each.
#pragma once

#include "experiments/config.hpp"

namespace polytrig::experiments {

Workload calls_workload();
Workload kernel_workload();
Workload mriq_workload();
Workload solver_workload();
Workload sum_workload();

/// A Workload::open for a bench whose constructor takes the same arguments.
template <class SomeBench>
std::unique_ptr<Bench> open_bench(const Config& config, const Json& input, Device device) {
  return std::make_unique<SomeBench>(config, input, device);
}

}  // namespace polytrig::experiments
