// Keeping a command's output from overwriting its input, by whatever name or link.
#pragma once

#include <filesystem>
#include <string_view>

namespace polytrig::cli {

/// False for a device or a pipe, which has no content to lose.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether writing `written` would change what is read from `read`: a file, or a folder of arrays.
bool would_overwrite(const std::filesystem::path& written, const std::filesystem::path& read,
                     bool (*is_read_array)(std::string_view));

}  // namespace polytrig::cli
