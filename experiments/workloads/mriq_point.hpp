// How the axes of an MRI-Q point spell a method.
#pragma once

#include "experiments/axis.hpp"
#include "fourier_sum/method.hpp"

namespace polytrig::experiments {

/// From "method" to the compiler's flags.
std::vector<Axis> mriq_method_axes();

/// Drops the axes that the point's method has no use for, or sets itself.
void settle_mriq_method(Json& point);

/// As parse_method or choose_runner takes it.
std::string mriq_spelling(const Json& point);

/// Name, family, degree, SFU share and settings of a completed method.
Json mriq_details(const fourier_sum::Method& method);

}  // namespace polytrig::experiments
