// The options that `mriq` and `tune` share.
#pragma once

#include "apps/mriq/problem.hpp"
#include "apps/mriq/quality.hpp"
#include "cli/command_line.hpp"

namespace polytrig::cli {

void add_budget_option(CommandLine& line);
apps::mriq::Budget budget_option(const CommandLine& line);

/// Those of a command's own list of methods that the device can run on this input. A note names
/// each of the others, with the reason. Throws InputError if none is left.
Arguments methods_that_fit(const Arguments& methods, const apps::mriq::Problem& problem);

/// As load_input, with a note on the arrays that it ignores.
apps::mriq::Input load_input_with_notes(const std::string& name);

/// What -i takes, for the help.
extern const char* const kMriqInputHelp;

}  // namespace polytrig::cli
