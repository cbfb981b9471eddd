#pragma once

#include <functional>
#include <string_view>

namespace polytrig {

/// Told what a long computation is doing and the fraction of it that is done. Called by one thread
/// at a time. The libraries print nothing themselves; cli/progress_bar.hpp draws these calls.
using Progress = std::function<void(std::string_view activity, double fraction)>;

inline void ignore_progress(std::string_view /*activity*/, double /*fraction*/) {}

}  // namespace polytrig
