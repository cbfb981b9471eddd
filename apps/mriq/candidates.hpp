// The methods that `best` and the tuner choose among.
#pragma once

#include <vector>

#include "apps/mriq/problem.hpp"

namespace polytrig::apps::mriq {

/// The methods that can take the input on this device, the likely fastest first. The last is the
/// most accurate method there is. Throws InputError if even that cannot hold the input's phases.
std::vector<Method> candidates(const Extent& extent, const DeviceLimits& limits);

/// Puts the tuned methods, which come fastest first, among the candidates. Each goes before the
/// first candidate that is known to be no faster: one of its own name, or of a slower tuned one.
std::vector<Method> with_tuning(std::vector<Method> methods, const std::vector<Method>& tuned);

}  // namespace polytrig::apps::mriq
