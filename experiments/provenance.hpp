// A record's provenance, and the hashes that decide whether an earlier record can be reused.
#pragma once

#include "experiments/config.hpp"

namespace polytrig::experiments {

/// The fields that name the program's version and the device.
Json machine_provenance(Device device);

/// The same, but for a simulated run they name the simulator. Throws InputError if there is none.
Json run_provenance(const Config& config, Device device);

/// The present moment, in UTC, as ISO 8601 writes it.
std::string timestamp();

/// The first 16 digits of content_hash, which are plenty to tell the points of one folder apart.
std::string short_hash(const std::vector<std::string_view>& parts);

/// The hash of the running executable.
const std::string& program_hash();

/// A hash of the conditions that all points of a run share: the program, the device, its driver,
/// and the config's options.
std::string conditions_hash(const Config& config, Device device);

}  // namespace polytrig::experiments
