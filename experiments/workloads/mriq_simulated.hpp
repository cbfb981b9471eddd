// MRI-Q on the device "gpgpu-sim".
#pragma once

#include "apps/mriq/quality.hpp"
#include "experiments/config.hpp"

namespace polytrig::experiments {

/// The simulated machine, which baselines share, and the changes to its unit, which they do not.
std::vector<Axis> simulator_axes();

/// Removes the changes to the unit from a point that does not use it.
void settle_simulator_axes(Json& point);

/// For a real device. Throws Skip if the point sets one of simulator_axes().
void skip_if_simulated(const Json& point);

/// `axes` are those of the input. Throws InputError if the input or the machine is bad.
std::unique_ptr<Bench> open_simulated_mriq(const Config& config, const Json& axes,
                                           apps::mriq::Input input,
                                           const apps::mriq::Budget& budget, bool wants_slice);

}  // namespace polytrig::experiments
