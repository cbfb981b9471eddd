#include "experiments/workloads/list.hpp"

namespace polytrig::experiments {

const std::vector<Workload>& all_workloads() {
  static const std::vector<Workload> workloads = {
      mriq_workload(), calls_workload(), kernel_workload(), solver_workload(), sum_workload()};
  return workloads;
}

}  // namespace polytrig::experiments
