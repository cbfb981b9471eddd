#include "support/parallel.hpp"

#include <omp.h>

#include <exception>

namespace polytrig {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::exception_ptr failure;
  std::size_t failed_index = count;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::size_t i = 0; i < count; ++i) {
    try {
      task(i);
    } catch (...) {
#pragma omp critical(parallel_for_failure)
      if (i < failed_index) {
        failed_index = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

int thread_count() { return omp_get_max_threads(); }

}  // namespace polytrig
