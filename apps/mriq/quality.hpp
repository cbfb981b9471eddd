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
  double worst_over_tolerance = 0;  ///< The largest error as a part of what Parboil's rule allows.
  bool passes_tolerance = true;
  /// Then the relative L2 error is an estimate, and the rest holds only for the sample.
  bool is_sampled = false;
};

/// Parboil's rule: for each real or imaginary part c and its reference r,
/// |r - c| <= 1e-4 max|reference|  or  |r - c| < 0.002 |r|.
Quality assess(const Output& output, const Reference& reference);

/// The error that Parboil's rule allows at every voxel: 1e-4 max|reference|. A sample's is at most
/// the whole's.
double peak_tolerance(const Reference& reference);

/// The error that a user can afford: Parboil's rule, unless a limit is set here.
struct Budget {
  std::optional<double> max_rel_l2_error;

  /// The verdict on the voxels that were compared.
  [[nodiscard]] bool allows(const Quality& quality) const {
    return is_met_by(quality, Check::full);
  }

  /// A sample must stay well inside the budget, since it may have missed the worst voxels.
  [[nodiscard]] bool is_met_by(const Quality& quality, Check check) const;
};

std::string to_string(const Budget& budget);

/// A sentence that says so, if rounding the input to floats misses the budget even with an exact
/// sum. `reference` must be the problem's own.
std::optional<std::string> blame_rounding(const Problem& problem, const Reference& reference,
                                          const Budget& budget);

}  // namespace polytrig::apps::mriq
