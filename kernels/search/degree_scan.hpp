// Turning forms into candidates, by fitting their polynomials at one degree after another.
#pragma once

#include <string>
#include <vector>

#include "kernels/search/candidate.hpp"
#include "kernels/search/request.hpp"

namespace polytrig::kernels {

struct DegreeScan {
  std::vector<Candidate> candidates;
  std::string refusal;     ///< The solver's message for the first form that it could not fit.
  bool is_pruned = false;  ///< Whether dear forms were dropped for one that seemed to do.
};

/// Each form at each degree that is worth trying, or at the goal's own, scored on the sample.
/// The special-function unit's sines are scored on the GPU, and its other functions as if ideal.
DegreeScan candidates_for(const Goal& goal, const Setting& setting, const SampleSet& sample_set,
                          bool may_prune = true);

}  // namespace polytrig::kernels
