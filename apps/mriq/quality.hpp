// How good an output is, and whether that is good enough.
#pragma once

#include <optional>
#include <string>

#include "apps/mriq/reference.hpp"

namespace polytrig::apps::mriq {

/// A NaN in the output makes each of these infinite.
struct Quality {
  double rel_l2_error = 0;
  double max_abs_error = 0;
  double worst_over_tolerance =
      0;  ///< The largest ratio of an error to what Parboil's rule allows.
  bool passes_tolerance = true;
  /// If set, the relative L2 error is an estimate, and the rest holds only for the sampled voxels.
  bool is_sampled = false;
};

/// Parboil's rule: for each real or imaginary part c and its reference r,
/// |r - c| <= 1e-4 max|reference|  or  |r - c| < 0.002 |r|.
Quality assess(const Output& output, const Reference& reference);

/// The error that Parboil's rule allows at every voxel: 1e-4 max|reference|. From a sampled
/// reference it can only be too small.
double peak_tolerance(const Reference& reference);

/// The error that a user can afford: Parboil's rule, unless a limit is set here.
struct Budget {
  std::optional<double> max_rel_l2_error;

  /// Whether the voxels that were compared are within the budget.
  [[nodiscard]] bool allows(const Quality& quality) const {
    return is_met_by(quality, Check::full);
  }

  /// A sample must stay well inside the budget, since it may have missed the worst voxels.
  [[nodiscard]] bool is_met_by(const Quality& quality, Check check) const;
};

std::string to_string(const Budget& budget);

/// A note for the user, if rounding the input to floats would miss the budget even with an exact
/// sum. `reference` must be the problem's own.
std::optional<std::string> blame_rounding(const Problem& problem, const Reference& reference,
                                          const Budget& budget);

}  // namespace polytrig::apps::mriq
