// The subcommands of `polytrig sfu`.
#pragma once

#include <nlohmann/json.hpp>

#include "cli/command_line.hpp"
#include "runtime/device.hpp"

namespace polytrig::cli {

int sfu_unit_command(const Arguments& arguments);
int sfu_smallest_command(const Arguments& arguments);
int sfu_calibrate_command(const Arguments& arguments);
int sfu_predict_command(const Arguments& arguments);
int sfu_require_command(const Arguments& arguments);

/// Prints a subcommand's result, with its format and provenance.
void print_sfu_json(const nlohmann::ordered_json& result, Device device);

}  // namespace polytrig::cli
