// What the commands that run MRI-Q share: `mriq`, `tune` and `sfu`.
#pragma once

#include "apps/mriq/problem.hpp"
#include "apps/mriq/request.hpp"
#include "cli/command_line.hpp"

namespace polytrig::cli {

/// The methods of a command's default list that the device can run on this input. Prints a note
/// with the reason for each of the others. Throws InputError if none is left.
Arguments methods_that_fit(const Arguments& methods, const apps::mriq::Problem& problem);

/// As load_input, with a note on the arrays that it ignores.
apps::mriq::Input load_input_with_notes(const std::string& name);

/// What -i takes, for the help.
extern const char* const kMriqInputHelp;

}  // namespace polytrig::cli
