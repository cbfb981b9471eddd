// The test that decides: a function's source text is compiled and checked over the whole domain.
#pragma once

#include <optional>

#include "kernels/families/function.hpp"
#include "kernels/search/request.hpp"
#include "kernels/verify/check.hpp"

namespace polytrig::kernels {

/// With `demands`, the check may stop at the first violation. For doubles, the fast path's
/// errors are proved as well, and the worst errors are those bounds.
CheckResult check_function(const Function& function, const std::string& name, Device device,
                           const ErrorBudget& budget, const Progress& progress,
                           const std::optional<Demands>& demands);

bool meets(const CheckResult& findings, const Goal& goal);

/// `value`, rounded up to this many significant digits.
double rounded_up(double value, int digits);

}  // namespace polytrig::kernels
