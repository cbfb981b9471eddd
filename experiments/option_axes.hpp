// How a config reaches an option table. An option's key is its name with _ for -.
#pragma once

#include "experiments/axis.hpp"
#include "support/options.hpp"

namespace polytrig::experiments {

/// The values of an option that repeats are given as an inner list, and recorded with ; between.
Axis option_axis(const Option& option);
std::vector<std::string> option_keys(const Options& options);

/// Sets each option that is an axis of the point.
void read_point(Options options, const Json& point);

/// Sets each option that is a key of the table. Throws InputError, naming the line.
void read_table(Options options, const Entry& table);

}  // namespace polytrig::experiments
