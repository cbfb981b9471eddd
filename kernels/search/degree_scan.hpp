// Turning shapes into candidates, degree by degree.
#pragma once

#include <string>
#include <vector>

#include "kernels/search/candidate.hpp"
#include "kernels/search/request.hpp"

namespace polytrig::kernels {

struct DegreeScan {
  std::vector<Candidate> candidates;
  std::string refusal;  ///< Why the first shape that has no fit has none.
};

/// Each shape at each degree that is worth trying, or at the goal's own, scored on `screen`.
/// Shapes that use the special-function unit are scored on the GPU.
DegreeScan candidates_for(const Goal& goal, const Setting& setting, const SampleSet& sample_set);

}  // namespace polytrig::kernels
