#pragma once

#include <cstddef>
#include <functional>

namespace polytrig {

/// Calls `task(i)` for each i below `count`, on all cores and in no fixed order. If tasks throw,
/// the others still run, and the exception of the lowest i is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

/// The number of threads that parallel_for uses; OMP_NUM_THREADS sets it.
int thread_count();

}  // namespace polytrig
