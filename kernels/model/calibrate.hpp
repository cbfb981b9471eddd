#pragma once

#include "kernels/model/machine.hpp"
#include "kernels/model/microbenchmarks.hpp"

namespace polytrig::kernels {

/// Fits the model to the microbenchmarks. Each cost comes from the one benchmark that isolates it,
/// after subtracting what the costs found before it explain. No workload's kernel takes part.
Machine fit_machine(const std::vector<Observation>& observations, const std::string& name,
                    int multiprocessors);

}  // namespace polytrig::kernels
