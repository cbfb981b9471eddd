// How the axes of an MRI-Q point make a method.
#pragma once

#include "apps/mriq/quality.hpp"
#include "experiments/axis.hpp"
#include "fourier_sum/method.hpp"

namespace polytrig::experiments {

/// The axes that describe a method: its paths, their settings and the compiler's flags.
std::vector<Axis> mriq_method_axes();

/// Drops the axes that the point's method has no use for, or sets itself.
void settle_mriq_method(Json& point);

/// The point's method with its axes filled in, or nothing for `best`. Throws InputError.
std::optional<fourier_sum::Method> mriq_method(const Json& point);

/// Name, family, degree, SFU share and settings of a completed method.
Json mriq_details(const fourier_sum::Method& method);

/// A record's "errors", but for "how".
Json mriq_errors(const apps::mriq::Quality& quality, const apps::mriq::Budget& budget);

}  // namespace polytrig::experiments
