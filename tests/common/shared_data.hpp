// Reference data that is kept beside the repository, not in it.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace polytrig::testing {

/// A path below $POLYTRIG_SHARED_DIR, or below ../shared. Tests run in the repository's root.
inline std::filesystem::path shared_path(const std::filesystem::path& relative) {
  const char* folder = std::getenv("POLYTRIG_SHARED_DIR");
  return (folder != nullptr ? folder : "../shared") / relative;
}

}  // namespace polytrig::testing

#define SKIP_WITHOUT_FILE(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << (path) << " is absent"
