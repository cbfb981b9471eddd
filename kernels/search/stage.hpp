// The search goes through stages, and ends at the first that meets the budget: arithmetic in the
// function's own type, then in the next wider one.
#pragma once

#include <vector>

#include "kernels/families/function.hpp"
#include "kernels/families/program_form.hpp"
#include "kernels/search/request.hpp"

namespace polytrig::kernels {

struct Stage {
  Setting setting;  ///< Its domain is the fast path's.
  Function frame;   ///< The whole function, but for its fast program.
};

/// Empty if the domain is beyond the reach of every fast reduction.
std::vector<Stage> stages_for(const Goal& goal);

/// The function that is all fallback, for such a domain.
Function exactly_reduced_function(const Goal& goal);

}  // namespace polytrig::kernels
