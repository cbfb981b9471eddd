// Timing a few points together with their baselines, in alternating order.
#pragma once

#include <optional>
#include <vector>

#include "experiments/config.hpp"
#include "runtime/measure/nvml.hpp"

namespace polytrig::experiments {

/// A point that has been run once and checked, and now waits to be timed.
// NOLINTNEXTLINE(bugprone-exception-escape): a JSON value allocates while it is destroyed.
struct Entrant {
  Findings findings;
  std::optional<runtime::Contender> contender;
  /// If this point is itself a baseline, that baseline's name. The two then share one measurement.
  std::string same_as_baseline;
};

/// Adds time, energy, flags and the ratios to each baseline to the fields of each point. Returns
/// the lowest clocks that the GPU was seen at, if it has sensors.
std::optional<runtime::GpuClocks> time_batch(std::vector<Entrant>& points,
                                             std::vector<std::pair<std::string, Entrant>> baselines,
                                             const Config& config, Device device);

/// Wraps a stopwatch so that it reads the clocks after some of its samples, while the GPU is still
/// in the state that the work put it in. `lowest` is throttled if any reading was.
runtime::Stopwatch watching_clocks(runtime::Stopwatch stopwatch,
                                   std::function<std::optional<runtime::GpuClocks>()> read,
                                   std::optional<runtime::GpuClocks>& lowest);

}  // namespace polytrig::experiments
