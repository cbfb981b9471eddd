#pragma once

#include <memory>

#include "apps/mriq/runner.hpp"

namespace polytrig::apps::mriq {

/// MRI-Q as a Fourier sum on the CPU, with three terms and one column of real weights. The method
/// must be complete.
std::unique_ptr<Runner> make_cpu_runner(const Method& method, const Problem& problem);

}  // namespace polytrig::apps::mriq
