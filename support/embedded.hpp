// A skeleton is the fixed part of a kernel that is compiled at run time. Skeletons are real files,
// in folders called `skeletons`, which the build embeds in the program as text.
#pragma once

#include <map>
#include <string>

namespace polytrig {

/// Maps each file's path, as an #include writes it, to its text. That is its path in the
/// repository.
using SourceFiles = std::map<std::string, std::string>;

}  // namespace polytrig
