// A simulated GPU is a folder of GPGPU-Sim's configuration files. polytrig changes copies of them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "runtime/simulator/installation.hpp"

namespace polytrig::runtime {

/// The 2015 study's GPU, and the only one for which GPGPU-Sim 4.0 has a power model.
constexpr const char* kStudyMachine = "SM2_GTX480";

/// The simulator's pipelines are shorter than 512 stages.
constexpr int kMaxSfuCycles = 500;

struct SimulatedMachine {
  std::string name;
  std::map<std::string, std::string> files;  ///< Text by file name.
};

/// `name` is a folder, relative to `base`, or else one of the simulator's configs/tested-cfgs, in
/// any letter case. Throws InputError.
SimulatedMachine load_simulated_machine(const Simulator& simulator, const std::string& name,
                                        const std::filesystem::path& base = {});

/// The multiprocessors' clock.
double clock_mhz(const SimulatedMachine& machine);

/// Whether GPUWattch, the simulator's power model, is switched on.
bool has_power_model(const SimulatedMachine& machine);

/// Changes to the special-function unit. What is not set stays as the machine has it.
struct SfuChanges {
  std::optional<int> latency_cycles;   ///< If it is not set, it is raised to the interval.
  std::optional<int> interval_cycles;  ///< From one warp's instruction to the next.
  std::optional<double> energy_ratio;  ///< Of one operation, to that of the machine's own unit.
};

// These throw InputError if the machine cannot be changed in that way.
SimulatedMachine with_sfu(SimulatedMachine machine, const SfuChanges& changes);
SimulatedMachine with_instruction_cache(SimulatedMachine machine, int kib);

std::string machine_hash(const SimulatedMachine& machine);

}  // namespace polytrig::runtime
