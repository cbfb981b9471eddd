#include "kernels/model/machine.hpp"

#include "polytrig/error.hpp"

namespace polytrig::kernels {
namespace {

constexpr double kWarpLanes = 32;

/// One watt for one picosecond is one picojoule.
double base_energy(const Machine& machine, double time_ps) {
  return machine.base_power_w * time_ps;
}

}  // namespace

PipeCosts Machine::costs(runtime::Pipe pipe) const {
  return pipes.contains(pipe) ? pipes.at(pipe) : PipeCosts{};
}

Prediction predict(const Machine& machine, const Work& work) {
  double issue_clocks = machine.third_read_clocks * work.three_read_instructions;
  Prediction prediction{.energy = machine.register_read_energy * work.register_reads +
                                  machine.multiply_extra_energy * work.float_multiplies};
  const auto bound_by = [&](std::string_view resource, double clocks) {
    if (clocks <= prediction.clocks) return;
    prediction.clocks = clocks;
    prediction.limit = resource;
  };
  for (const auto& [pipe, count] : work.instructions) {
    const PipeCosts costs = machine.costs(pipe);
    issue_clocks += count * costs.issue_clocks;
    prediction.energy += count * costs.energy;
    bound_by(to_string(pipe), count * costs.busy_clocks);
  }
  bound_by("issue", issue_clocks / machine.schedulers);

  const double mhz =
      work.on(runtime::Pipe::tensor) > 0 ? machine.tensor_clock_mhz : machine.clock_mhz;
  prediction.time_ps = 1e6 * prediction.clocks / (mhz * machine.multiprocessors * kWarpLanes);
  prediction.energy += base_energy(machine, prediction.time_ps);
  return prediction;
}

RequiredSfu required_sfu(const Machine& machine, const Work& work, double speed_up,
                         double power_ratio) {
  const double operations = work.on(runtime::Pipe::sfu);
  if (operations == 0) throw InputError("this kernel does not use the special-function unit");
  const Prediction now = predict(machine, work);

  Machine ideal = machine;
  ideal.pipes[runtime::Pipe::sfu].busy_clocks = 0;
  const double max_speed_up = now.clocks / predict(ideal, work).clocks;

  // What stays whatever the unit: the other instructions, and the base power for the shorter time.
  const double kept_energy = now.energy - operations * machine.costs(runtime::Pipe::sfu).energy -
                             base_energy(machine, now.time_ps - now.time_ps / speed_up);
  const double allowed_energy = now.energy * power_ratio / speed_up;
  return {.busy_clocks = now.clocks / speed_up / operations,
          .energy = (allowed_energy - kept_energy) / operations,
          .max_speed_up = max_speed_up,
          .least_power_ratio = kept_energy / now.energy * speed_up};
}

}  // namespace polytrig::kernels
