// The search of search.hpp, run on the GPU: from a harness to the code that is to be shipped.
#pragma once

#include "apps/user_kernel/faults.hpp"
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

using MeasureReplacements = std::function<std::vector<Standing>(const std::vector<Replacements>&)>;

/// Times two versions of the advice that are right for every argument: one that tests each range,
/// and one that has the functions of `unlimited` where it can. The faster becomes the advice if it
/// costs nothing, and otherwise what POLYTRIG_ANY_RANGE selects.
void weigh_range_limits(Advice& advice, const Replacements& unlimited, double budget,
                        const MeasureReplacements& measure);

/// Generates and checks the candidates on the GPU. None is begun after `seconds`.
std::vector<CallGroup> generate_candidates(const Harness& harness, double budget, double seconds,
                                           const Progress& progress);

/// `flags` are all that nvcc gets, and `as_written` was built with them. Throws CandidateFault.
Advice advise(Harness& harness, const Variant& as_written, const std::vector<CallGroup>& groups,
              const std::vector<std::string>& flags, double budget, double seconds,
              const Progress& progress);

}  // namespace polytrig::apps::user_kernel
