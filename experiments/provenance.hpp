// Where a record came from, and whether it would come out the same now.
#pragma once

#include "experiments/config.hpp"

namespace polytrig::experiments {

/// The program and the device.
Json machine_provenance(Device device);

/// The present moment, in UTC, as ISO 8601 writes it.
std::string timestamp();

/// Half of content_hash, which is plenty among the points of one folder.
std::string short_hash(const std::vector<std::string_view>& parts);

/// Of the running program's own bytes.
const std::string& program_hash();

/// Changes with the program, the device, its driver, and how the config measures.
std::string conditions_hash(const Config& config, Device device);

}  // namespace polytrig::experiments
