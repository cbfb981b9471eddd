// The project's own nvcc flags, so that the baseline is the code that the project ships.
#pragma once

#include "apps/user_kernel/description.hpp"

namespace polytrig::apps::user_kernel {

constexpr const char* kFastMathOption = "--use_fast_math";

/// Splits as a POSIX shell does at spaces, quotes and backslashes, but expands nothing.
std::vector<std::string> shell_words(std::string_view command);

/// Takes folders, macros, the dialect and the flags that shape device code. Paths are relative to
/// `folder`. Flags for the host, the linker and the architecture are passed over. Throws InputError
/// for any other.
void add_flags(Description& description, const std::vector<std::string>& words,
               const std::filesystem::path& folder);

/// The same, for the command that compiles the description's file in a compile_commands.json.
/// `database` is that file or its folder. Unknown flags are passed over.
void add_compile_command(Description& description, std::filesystem::path database);

/// `flags`, and then `more`. A flag that is in both keeps its later value.
std::vector<std::string> merged_flags(std::vector<std::string> flags,
                                      const std::vector<std::string>& more);

}  // namespace polytrig::apps::user_kernel
