#include "runtime/measure/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "runtime/event.hpp"

namespace polytrig::runtime {
namespace {

/// Keeps a sample's launches within the GPU's queue.
constexpr double kMaxRunsPerSample = 200;

double time_on_cpu(const Contender& contender, int count) {
  std::chrono::duration<double, std::milli> total{};
  for (int i = 0; i < count; ++i) {
    if (contender.restore) contender.restore();
    const auto start = std::chrono::steady_clock::now();
    contender.run();
    total += std::chrono::steady_clock::now() - start;
  }
  return total.count();
}

double time_on_gpu(const Contender& contender, int count) {
  const Event start;
  const Event stop;
  const auto time_runs = [&](int runs) {
    start.record();
    for (int i = 0; i < runs; ++i) contender.run();
    stop.record();
    return stop.ms_since(start);
  };
  if (!contender.restore) {
    // An untimed run keeps the GPU busy while the host queues the first timed one.
    if (count > 1) contender.run();
    return time_runs(count);
  }
  double total_ms = 0;
  for (int i = 0; i < count; ++i) {
    contender.restore();
    total_ms += time_runs(1);
  }
  return total_ms;
}

}  // namespace

Stopwatch stopwatch_for(Device device) {
  return device == Device::cuda ? time_on_gpu : time_on_cpu;
}

std::vector<Summary> time_contenders(const std::vector<Contender>& contenders,
                                     const Stopwatch& stopwatch, const TimingPlan& plan) {
  const std::size_t count = contenders.size();
  std::vector<int> runs_per_sample(count, 1);
  std::vector<std::vector<double>> samples(count);
  const auto run_round = [&](int round) {
    double round_ms = 0;
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t i = alternating_order(round, turn, count);
      const double ms = stopwatch(contenders[i], runs_per_sample[i]);
      samples[i].push_back(ms / runs_per_sample[i]);
      round_ms += ms;
    }
    return round_ms;
  };

  const double limit_ms = 1000 * plan.max_seconds;
  double spent_ms = run_round(0);
  if (spent_ms < limit_ms) {
    for (int round = 1; round == 1 || (spent_ms < plan.warm_up_ms && round < 1000); ++round) {
      spent_ms += run_round(round);
      for (std::size_t i = 0; i < count; ++i) {
        const double runs = std::ceil(plan.min_sample_ms / samples[i].back());
        runs_per_sample[i] = static_cast<int>(std::clamp(runs, 1.0, kMaxRunsPerSample));
      }
    }
    samples.assign(count, {});
    for (int round = 0; round == 0 || (spent_ms < limit_ms && round < plan.max_rounds); ++round) {
      spent_ms += run_round(round);
    }
  }

  std::vector<Summary> summaries(count);
  std::transform(samples.begin(), samples.end(), summaries.begin(), summarize);
  return summaries;
}

}  // namespace polytrig::runtime
