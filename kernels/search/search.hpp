// From a goal to the cheapest function that has been checked against it.
#pragma once

#include <string>
#include <vector>

#include "kernels/families/function.hpp"
#include "kernels/search/request.hpp"
#include "polytrig/progress.hpp"
#include "runtime/device.hpp"

namespace polytrig::kernels {

struct SearchResult {
  Function function;
  std::string method;
  CheckResult findings;
  std::vector<Alternative> table;  ///< From cheap to dear.
};

/// The cycles in which a scheduler issues one call for a warp, in a loop that adds two instructions
/// of its own. The special-function unit works beside the other pipes, at an eighth of their rate,
/// and the pipe for doubles at half of it.
int cycles_in_loop(const Cost& cost);

/// Throws CheckFailed, naming the smallest budget that can be met, if the goal's cannot.
SearchResult search(const Goal& goal, Device device, const Progress& progress);

}  // namespace polytrig::kernels
