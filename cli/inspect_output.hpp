#pragma once

#include <optional>
#include <string>

#include "runtime/inspect/inspect.hpp"

namespace polytrig::cli {

struct InspectedKernel {
  std::string title;
  runtime::KernelSpecimen specimen;
  /// In one iteration of the outer loop, where the kernel is a loop around one function.
  std::optional<int> calls;
};

void print_inspection(const InspectedKernel& kernel, const runtime::Inspection& inspection);
void print_inspection_json(const InspectedKernel& kernel, const runtime::Inspection& inspection);

}  // namespace polytrig::cli
