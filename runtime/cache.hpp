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

using Artifacts = std::vector<std::string>;

/// What `build` returned for this key, now or in an earlier process. Entries appear atomically and
/// carry a checksum, so processes may share the cache and a damaged entry is built again.
/// A cache that cannot be written costs only time.
Artifacts cached(const std::string& key, const std::function<Artifacts()>& build);

}  // namespace polytrig::runtime
