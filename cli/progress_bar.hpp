#pragma once

#include "polytrig/progress.hpp"

namespace polytrig::cli {

/// Draws progress on standard error: on a terminal a bar that clears itself when it is full or
/// destroyed, elsewhere a line every few seconds.
Progress progress_bar();

}  // namespace polytrig::cli
