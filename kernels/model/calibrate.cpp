#include "kernels/model/calibrate.hpp"

#include <algorithm>
#include <utility>

namespace polytrig::kernels {
namespace {

/// The warp schedulers of a multiprocessor, since Volta.
constexpr int kSchedulers = 4;

/// The part of the observed time, in issue slots, that the costs fitted so far do not explain.
double unexplained_clocks(Machine machine, const Observation& seen) {
  for (auto& pipe : machine.pipes) pipe.second.busy_clocks = 0;
  return kSchedulers * (seen.clocks - predict(machine, seen.work).clocks);
}

double unexplained_energy_pj(Machine machine, const Observation& seen) {
  const double lanes_per_us = 32 * machine.multiprocessors * seen.clock_mhz / seen.clocks;
  const double above_base_w = seen.power_w - std::exchange(machine.base_power_w, 0);
  return 1e6 * above_base_w / lanes_per_us - predict(machine, seen.work).energy;
}

/// The two loops differ only in their register reads, which separates those from the FMA itself.
void fit_fmas(Machine& machine, const Observation& two, const Observation& three) {
  PipeCosts& fma = machine.pipes[runtime::Pipe::fma];
  fma.busy_clocks = 1.0 / kSchedulers;
  fma.issue_clocks += unexplained_clocks(machine, two) / two.work.on(runtime::Pipe::fma);
  machine.third_read_clocks =
      std::max(0.0, unexplained_clocks(machine, three) / three.work.three_read_instructions);
  machine.register_read_energy =
      std::max(0.0, (unexplained_energy_pj(machine, three) - unexplained_energy_pj(machine, two)) /
                        (three.work.register_reads - two.work.register_reads));
  fma.energy = std::max(0.0, unexplained_energy_pj(machine, two) / two.work.on(runtime::Pipe::fma));
}

PipeCosts fit_pipe(const Machine& machine, runtime::Pipe pipe, const Observation& alone,
                   const Observation& among_fmas) {
  const double extra_clocks = unexplained_clocks(machine, among_fmas) / among_fmas.work.on(pipe);
  return {.issue_clocks = 1 + std::max(0.0, extra_clocks),
          .busy_clocks = alone.clocks / alone.work.on(pipe),
          .energy = std::max(0.0, unexplained_energy_pj(machine, alone) / alone.work.on(pipe))};
}

}  // namespace

Machine fit_machine(const std::vector<Observation>& observations, const std::string& name,
                    int multiprocessors) {
  std::map<std::string, Observation> alone, among_fmas;
  for (const Observation& seen : observations) {
    (seen.benchmark.fmas > 0 ? among_fmas : alone).emplace(seen.benchmark.operation, seen);
  }
  const bool has_tensor = alone.contains("MatrixProduct");
  const double clock_mhz = alone.at("TwoReadFma").clock_mhz;
  Machine machine{.name = name,
                  .origin = "fitted to microbenchmarks by `polytrig sfu calibrate`",
                  .energy_unit = "pJ",
                  .multiprocessors = multiprocessors,
                  .schedulers = kSchedulers,
                  .clock_mhz = clock_mhz,
                  .tensor_clock_mhz = clock_mhz,
                  .base_power_w = alone.at("Sleep").power_w};
  if (has_tensor) machine.tensor_clock_mhz = among_fmas.at("MatrixProduct").clock_mhz;
  fit_fmas(machine, alone.at("TwoReadFma"), alone.at("ThreeReadFma"));
  for (const auto& [pipe, operation] : pipe_operations()) {
    if (pipe == runtime::Pipe::tensor && !has_tensor) continue;
    machine.pipes[pipe] = fit_pipe(machine, pipe, alone.at(operation), among_fmas.at(operation));
  }
  return machine;
}

}  // namespace polytrig::kernels
