// The [kernel] table of a config.
#pragma once

#include "apps/user_kernel/description.hpp"
#include "experiments/config.hpp"

namespace polytrig::experiments {

/// Reads no file but the config and those that hold flags. Throws InputError, naming the line.
apps::user_kernel::Description kernel_description(const Config& config);

/// The relative L2 error that the kernel's outputs may have.
double kernel_budget(const Config& config);

/// The time limit of each stage of the search for a substitute for each call.
double kernel_search_seconds(const Config& config);

}  // namespace polytrig::experiments
