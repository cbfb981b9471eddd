// The search of search.hpp, run on the GPU: from a harness to the code that is to be shipped.
#pragma once

#include "apps/user_kernel/harness.hpp"
#include "apps/user_kernel/search.hpp"

namespace polytrig::apps::user_kernel {

struct Advice {
  Replacements replacements;  ///< Empty if the calls are best left as they are.
  /// The time with POLYTRIG_ANY_RANGE over the time without. Empty if that macro changes nothing.
  std::optional<double> any_range_cost;
  std::size_t tried = 0;
  bool ran_out_of_time = false;
};

/// Generates and checks the candidates on the GPU. None is begun after `seconds`.
std::vector<CallGroup> generate_candidates(const Harness& harness, double budget, double seconds,
                                           const Progress& progress);

/// `flags` are all that nvcc gets, and `as_written` was built with them. Range checks are built in
/// where they cost nothing.
Advice advise(Harness& harness, const Variant& as_written, const std::vector<CallGroup>& groups,
              const std::vector<std::string>& flags, double budget, double seconds,
              const Progress& progress);

}  // namespace polytrig::apps::user_kernel
