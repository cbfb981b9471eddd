// Choosing a GPU method from the tolerance, by the error model and the cost model. Nothing runs.
#pragma once

#include "fourier_sum/gpu/errors.hpp"
#include "fourier_sum/plan.hpp"

namespace polytrig::fourier_sum {

struct ChosenMethod {
  Method method;  ///< Completed.
  Choice choice;
};

/// The fastest method whose expected error, with its margin, is within the tolerance. Throws
/// InputError, naming the least tolerance, if there is none.
ChosenMethod choose_method(const Extent& extent, const PhaseTerms& terms, double tolerance,
                           const DeviceLimits& limits);

/// This method, whatever its error. Throws InputError if it cannot run.
ChosenMethod impose_method(const Method& method, const Extent& extent, const PhaseTerms& terms,
                           double tolerance, const DeviceLimits& limits);

}  // namespace polytrig::fourier_sum
