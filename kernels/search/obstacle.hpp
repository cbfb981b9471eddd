// Why a budget cannot be met.
#pragma once

#include <string>

#include "kernels/search/request.hpp"

namespace polytrig::kernels {

/// A sentence on what stands in the way, given the worst case of the most accurate candidate.
std::string obstacle(const Goal& goal, const WorstCase& worst);

/// Throws the solver's InputError if an expression has a pole or a gap in its range.
void require_finite_values(const FunctionSpec& spec);

/// Throws CheckFailed if the true values themselves leave the goal's bound by more than its budget.
void require_reachable_bound(const Goal& goal);

/// Throws CheckFailed if --exact asks for two results of atan2 at pairs that its steps cannot tell
/// apart.
void require_distinct_ratios(const Goal& goal);

}  // namespace polytrig::kernels
