// Tuning coefficients against the error of the real, rounded evaluation.
#pragma once

#include "kernels/search/candidate.hpp"

namespace polytrig::kernels {

/// A candidate that scores no worse on the sample, with that score. The search is random but
/// seeded, and its effort is counted in evaluations, so the outcome is the same on every machine.
Candidate tuned(Candidate candidate, const SampleSet& sample_set);

}  // namespace polytrig::kernels
