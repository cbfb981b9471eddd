#include "runtime/measure/energy.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <future>
#include <thread>

#include "runtime/event.hpp"
#include "runtime/measure/nvml.hpp"

namespace polytrig::runtime {
namespace {

using namespace std::chrono_literals;

/// The time of twenty ticks. A counter that does not change for this long is taken to be broken.
constexpr double kMaxTickSeconds = 2;
/// Long enough that the host queues the next batch before this one ends.
constexpr double kBatchMs = 5;

CounterReading poll_counter() {
  std::this_thread::sleep_for(1ms);
  const std::uint64_t energy_mj = read_energy_counter_mj().value_or(0);
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return {std::chrono::duration<double>(now).count(), energy_mj};
}

struct Window {
  double power_w = 0;
  double run_ms = 0;
  bool throttled = false;
};

/// Keeps the GPU's queue full of the contender's runs while another thread watches the counter.
std::optional<Window> measure_window(const Contender& contender, const EnergyPlan& plan) {
  const double single_ms = stopwatch_for(Device::cuda)(contender, 1);
  const int batch = static_cast<int>(std::ceil(kBatchMs / std::max(single_ms, 0.01)));
  const Event start;
  const std::array<Event, 2> batch_ends;
  auto power_w = std::async(std::launch::async, power_between_ticks_w, poll_counter, plan);

  int batches = 0;
  start.record();
  do {
    for (int i = 0; i < batch; ++i) {
      if (contender.restore) contender.restore();
      contender.run();
    }
    batch_ends[batches % 2].record();
    batch_ends[++batches % 2].wait();
  } while (power_w.wait_for(0s) != std::future_status::ready);
  const bool throttled = read_gpu_clocks().value_or(GpuClocks{}).throttled;
  const double total_ms = batch_ends[(batches - 1) % 2].ms_since(start);

  const std::optional<double> watts = power_w.get();
  if (!watts) return std::nullopt;
  return Window{*watts, total_ms / batches / batch, throttled};
}

}  // namespace

std::optional<double> power_between_ticks_w(const std::function<CounterReading()>& read,
                                            const EnergyPlan& plan) {
  CounterReading last = read();
  const auto first_tick_after = [&](double seconds) -> std::optional<CounterReading> {
    while (last.seconds < seconds + kMaxTickSeconds) {
      const std::uint64_t before_mj = last.energy_mj;
      last = read();
      if (last.seconds >= seconds && last.energy_mj > before_mj) return last;
    }
    return std::nullopt;
  };
  const auto open = first_tick_after(last.seconds + plan.settle_seconds);
  const auto close = open ? first_tick_after(open->seconds + plan.window_seconds) : std::nullopt;
  if (!close) return std::nullopt;
  return 1e-3 * static_cast<double>(close->energy_mj - open->energy_mj) /
         (close->seconds - open->seconds);
}

std::optional<std::vector<EnergyUse>> measure_energy(const std::vector<Contender>& contenders,
                                                     const EnergyPlan& plan) {
  if (!read_energy_counter_mj()) return std::nullopt;
  const std::size_t count = contenders.size();
  std::vector<EnergyUse> uses(count);
  std::vector<std::vector<double>> energies_mj(count);
  std::vector<std::vector<double>> powers_w(count);
  for (int round = 0; round < plan.rounds; ++round) {
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t i = alternating_order(round, turn, count);
      const std::optional<Window> window = measure_window(contenders[i], plan);
      if (!window) return std::nullopt;
      energies_mj[i].push_back(window->power_w * window->run_ms);
      powers_w[i].push_back(window->power_w);
      uses[i].throttled |= window->throttled;
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    uses[i].energy_mj = summarize(energies_mj[i]);
    uses[i].power_w = summarize(powers_w[i]);
  }
  return uses;
}

}  // namespace polytrig::runtime
