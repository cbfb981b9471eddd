// From a config's axes to its points.
#pragma once

#include "experiments/config.hpp"

namespace polytrig::experiments {

/// The limit on the combinations of the axes' values, counted before equal points are merged.
constexpr int kMaxPoints = 10000;

/// Sets the config's points and optional files. Each [sweep] gives every combination of its axes
/// and of those at the top of the file that it does not set itself. Throws InputError.
void expand_sweeps(Config& config);

/// The point with only the axes of its input.
Json input_of(const Workload& workload, const Json& point);

/// The point that runs `method` on `input`, with every other axis at its default.
Json baseline_point(const Workload& workload, const Json& input, const std::string& method);

}  // namespace polytrig::experiments
