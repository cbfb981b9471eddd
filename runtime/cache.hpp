// Compiled code, kept on disk under the hash of everything that went into it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace polytrig::runtime {

/// $POLYTRIG_CACHE_DIR, else $XDG_CACHE_HOME/polytrig, else ~/.cache/polytrig.
/// Empty if none of these variables is set.
std::filesystem::path cache_folder();

/// The files that one compilation produced, such as a cubin, its PTX and the log.
using Artifacts = std::vector<std::string>;

/// Returns the artifacts stored under `key`, calling `build` first if there are none. Entries
/// appear atomically and carry a checksum, so processes may share the cache and a damaged entry is
/// built again. If the cache cannot be written, `build` is simply called every time.
Artifacts cached(const std::string& key, const std::function<Artifacts()>& build);

}  // namespace polytrig::runtime
