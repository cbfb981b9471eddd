// The test that `best` and the tuner put a method to.
#pragma once

#include <limits>
#include <optional>
#include <string>

#include "apps/mriq/quality.hpp"

namespace polytrig::apps::mriq {

struct Acceptance {
  Quality quality;
  bool meets_budget = false;  ///< On every voxel, even if the quality is a sample's.
};

/// Holds outputs against a budget. A sample can show that an output misses it. That an output meets
/// it takes the method's error bound or, where that is too coarse, float64 on every voxel. Each
/// reference is made when it is first needed.
class AcceptanceTest {
 public:
  /// It starts from a sample only if `check` is not full and the input is large.
  AcceptanceTest(const Problem& problem, const Budget& budget, Check check = Check::sample);

  /// `method` must be complete.
  Acceptance check(const Method& method, const Output& output);

  /// For when nothing met the budget: the least error that was seen, and why if that is known.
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
