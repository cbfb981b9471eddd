// Checking that a header keeps its contract, and measuring the library for comparison.
#pragma once

#include <string>
#include <vector>

#include "kernels/header/contract.hpp"
#include "polytrig/progress.hpp"

namespace polytrig::kernels {

struct LibraryFunction {
  std::string name;
  std::optional<CheckResult> findings;  ///< Empty if it needs a GPU and the device is none.
};

/// The errors of the library's own functions over the same domain, such as sinf and __sinf.
std::vector<LibraryFunction> check_library(const FunctionSpec& spec, Device device,
                                           const Progress& progress = ignore_progress);

}  // namespace polytrig::kernels
