// Holding a header to its contract.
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

/// The errors of the library's own sine or cosine over the same domain: sinf and __sinf, or sin.
std::vector<LibraryFunction> check_library(const FunctionSpec& spec, Device device,
                                           const Progress& progress = ignore_progress);

}  // namespace polytrig::kernels
