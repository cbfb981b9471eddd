#pragma once

#include "cli/command_line.hpp"

namespace polytrig::cli {

/// Refuses now an -o or a --save-input that would fail after the run, or that would overwrite the
/// input, the reference or the other, by whatever name or link.
void check_mriq_outputs(const CommandLine& line);

}  // namespace polytrig::cli
