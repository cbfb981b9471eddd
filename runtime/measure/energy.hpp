// The energy of a run and the mean power, for the whole board, from NVML's energy counter.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/measure/timing.hpp"

namespace polytrig::runtime {

struct EnergyUse {
  Summary energy_mj;  ///< For one run of the contender.
  Summary power_w;
  bool throttled = false;
};

struct EnergyPlan {
  int rounds = 3;
  /// The load runs this long first, so that the window holds no idle time.
  double settle_seconds = 0.2;
  double window_seconds = 1;  ///< The counter is updated ("ticks") about ten times a second.
};

/// Runs each contender back to back for a window in every round, in alternating order. Returns
/// nothing where the GPU has no energy counter. A contender's `restore` counts towards its energy.
std::optional<std::vector<EnergyUse>> measure_energy(const std::vector<Contender>& contenders,
                                                     const EnergyPlan& plan = {});

struct CounterReading {
  double seconds = 0;
  std::uint64_t energy_mj = 0;
};

/// Polls `read` and returns the mean power between two ticks of the counter that are at least a
/// window apart. Readings at arbitrary moments could be off by a whole tick's energy. Returns
/// nothing if the counter never changes.
std::optional<double> power_between_ticks_w(const std::function<CounterReading()>& read,
                                            const EnergyPlan& plan);

}  // namespace polytrig::runtime
