// Kernel skeletons are real files in folders called `skeletons`, built into the program as text.
#pragma once

#include <map>
#include <string>

namespace polytrig {

/// Text by the path that an #include names it with, which is its path in the repository.
using SourceFiles = std::map<std::string, std::string>;

}  // namespace polytrig
