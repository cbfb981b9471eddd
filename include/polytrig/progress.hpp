// How a long computation reports its progress.
#pragma once

#include <functional>
#include <string_view>

namespace polytrig {

/// A callback that receives the name of the present step, and the fraction of it that is done, from
/// 0 to 1. One thread at a time calls it. The library itself prints nothing.
using Progress = std::function<void(std::string_view activity, double fraction)>;

/// The default callback.
inline void ignore_progress(std::string_view /*activity*/, double /*fraction*/) {}

}  // namespace polytrig
