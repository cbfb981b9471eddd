// A first config for a user's kernel. This is `polytrig init`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace polytrig::experiments {

struct StarterRequest {
  std::filesystem::path file;
  std::string kernel;  ///< As C++ names it, with any template arguments.
  std::optional<std::string> flags;
  std::optional<std::filesystem::path> compile_commands;
  std::filesystem::path config;  ///< Where the text will be stored. Its paths start from there.
};

struct Starter {
  std::string config;  ///< It names and types every parameter. Sizes and values are guesses.
  std::string calls;   ///< The table of the kernel's calls.
};

/// Needs nvcc, but no GPU. Throws InputError.
Starter kernel_starter(const StarterRequest& request);

}  // namespace polytrig::experiments
