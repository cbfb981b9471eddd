// Several functions, tuned alike and timed against each other in one run.
#pragma once

#include <string>
#include <vector>

#include "apps/calls/runner.hpp"

namespace polytrig::apps::calls {

struct Measurement {
  std::string label;
  LoopShape shape;
  std::optional<int> registers;
  Errors errors;
  runtime::Summary kernel_ms;
  double calls = 0;                            ///< In one run.
  std::optional<double> gigabytes_per_second;  ///< For Mode::memory.
  /// What `speedup` is relative to: the library's precise version of this function if that is among
  /// the callees, else the first callee that computes the same function. In the second case it is
  /// empty for that first callee, which then has no speed-up.
  std::string baseline;
  double speedup = 1;

  [[nodiscard]] double ns_per_call() const { return 1e6 * kernel_ms.median / calls; }
};

/// The callees, preceded by the library functions that compute the same and can run on this range
/// and device.
std::vector<Callee> with_rivals(const std::vector<Callee>& callees, const Interval& range,
                                Device device);

/// One measurement for each callee. Throws CheckFailed if one of them gives wrong results.
std::vector<Measurement> compare(const std::vector<Callee>& callees, const CallInputs& problem,
                                 const LoopShapeChoice& choice = {},
                                 const Progress& progress = ignore_progress);

}  // namespace polytrig::apps::calls
