// Times and checks several methods on one problem, in one run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/mriq/quality.hpp"
#include "runtime/measure/energy.hpp"

namespace polytrig::apps::mriq {

struct MeasureRequest {
  std::vector<std::string> methods;  ///< As choose_runner takes them.
  Budget budget;                     ///< What `best` must meet, and what `meets_budget` refers to.
  Check check = Check::full;
  std::optional<Reference> reference;  ///< A stored output to compare with, in place of float64.
  std::optional<runtime::EnergyPlan> energy;
};

struct Measurement {
  std::string requested;
  Method method;  ///< With every setting decided.
  Output output;
  runtime::Summary kernel_ms;
  std::optional<Quality> quality;
  std::optional<runtime::EnergyUse> energy;
  /// Whether `quality` is within the budget. For `best` against float64, this holds for every
  /// voxel.
  std::optional<bool> meets_budget{};
};

struct Measurements {
  std::vector<Measurement> methods;
  Check check = Check::none;  ///< A sample that would hold every voxel counts as full.
  int checked_voxels = 0;
  Budget budget{};
  std::optional<std::string> rounding_note{};  ///< From blame_rounding, if a method misses.
};

/// Every method is checked against the input and compiled before any is timed.
Measurements measure(const Problem& problem, const MeasureRequest& request);

}  // namespace polytrig::apps::mriq
