// Times several pieces of work, called contenders, against each other in one run.
#pragma once

#include <functional>
#include <vector>

#include "runtime/device.hpp"
#include "runtime/measure/statistics.hpp"

namespace polytrig::runtime {

struct Contender {
  std::function<void()> run;      ///< On a GPU it only queues the work.
  std::function<void()> restore;  ///< Optional: called, untimed, before every run.
};

struct TimingPlan {
  int max_rounds = 25;
  /// No round starts after this time, so slow contenders get fewer samples. If the warm-up alone
  /// takes longer, it is the only sample.
  double max_seconds = 3;
  /// An idle GPU takes tens of milliseconds to reach its full clock.
  double warm_up_ms = 50;
  /// A sample is the mean of as many runs as fill this time, far above the events' resolution.
  double min_sample_ms = 1;
};

/// Runs the contender `count` times, and returns the total time in milliseconds.
using Stopwatch = std::function<double(const Contender&, int count)>;

/// Device events on a GPU, the steady clock on the CPU.
Stopwatch stopwatch_for(Device device);

/// Each contender's time for one run, in milliseconds. Every round samples each contender once, and
/// the order reverses from round to round so that drift in clock or heat favours none.
std::vector<Summary> time_contenders(const std::vector<Contender>& contenders,
                                     const Stopwatch& stopwatch, const TimingPlan& plan = {});

/// Which of `count` contenders takes this turn in this round.
inline std::size_t alternating_order(int round, std::size_t turn, std::size_t count) {
  return round % 2 == 0 ? turn : count - 1 - turn;
}

}  // namespace polytrig::runtime
