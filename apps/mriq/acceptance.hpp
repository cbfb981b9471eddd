// Decides, for `best` and for the tuner, whether a method's output meets the error budget.
#pragma once

#include <limits>
#include <optional>
#include <string>

#include "apps/mriq/quality.hpp"

namespace polytrig::apps::mriq {

struct Acceptance {
  Quality quality;
  bool meets_budget = false;  ///< Holds for every voxel, even if `quality` comes from a sample.
};

/// A sample of the voxels is enough to reject an output. To accept one takes the method's
/// worst-case error bound or, if that exceeds the budget, a comparison with float64 on every voxel.
/// Each reference is computed when it is first needed.
class AcceptanceTest {
 public:
  /// It starts from a sample only if `check` is not full and the input is large.
  AcceptanceTest(const Problem& problem, const Budget& budget, Check check = Check::sample);

  /// `method` must be complete.
  Acceptance check(const Method& method, const Output& output);

  /// The message for when no method met the budget: the least error seen, and any known cause.
  [[nodiscard]] std::string shortfall() const;

 private:
  std::optional<Acceptance> check_on_sample(const Method& method, const Output& output);

  const Problem& problem_;
  Budget budget_;
  bool starts_from_sample_;
  std::optional<Reference> reference_;
  double least_error_ = std::numeric_limits<double>::infinity();
};

}  // namespace polytrig::apps::mriq
