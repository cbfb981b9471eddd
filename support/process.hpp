#pragma once

#include <optional>
#include <string>
#include <vector>

namespace polytrig {

struct ProcessResult {
  bool succeeded = false;
  std::string output;  ///< Standard output and standard error together.
};

/// Runs a program found on PATH and waits for it. No shell is involved, so arguments stay text.
/// Returns nothing if the program cannot be started.
std::optional<ProcessResult> run_process(const std::vector<std::string>& command);

/// An environment variable's value, if it is set and not empty.
std::optional<std::string> environment_value(const char* name);

}  // namespace polytrig
