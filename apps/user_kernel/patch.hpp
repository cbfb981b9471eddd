#pragma once

#include "apps/user_kernel/replacement.hpp"

namespace polytrig::apps::user_kernel {

struct Patch {
  std::filesystem::path folder;  ///< Where `patch -p1` applies it.
  std::string text;
};

/// A unified diff that edits the calls, puts the header beside the kernel's file, and includes it.
Patch make_patch(const Survey& survey, const std::string& kernel, const Rewrite& rewritten);

}  // namespace polytrig::apps::user_kernel
