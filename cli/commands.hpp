// The commands, one file each. Each returns the exit status.
#pragma once

#include "cli/command_line.hpp"

namespace polytrig::cli {

int fit_command(const Arguments& arguments);
int generate_command(const Arguments& arguments);
int verify_command(const Arguments& arguments);
int inspect_command(const Arguments& arguments);
int calls_command(const Arguments& arguments);
int sum_command(const Arguments& arguments);
int mriq_command(const Arguments& arguments);
int tune_command(const Arguments& arguments);
int init_command(const Arguments& arguments);
int run_command(const Arguments& arguments);
int compare_command(const Arguments& arguments);
int sfu_command(const Arguments& arguments);

}  // namespace polytrig::cli
