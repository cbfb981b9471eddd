#include "kernels/model/calibrate.hpp"

#include <algorithm>
#include <stdexcept>

namespace polytrig::kernels {
namespace {

/// The warp schedulers of a multiprocessor, since Volta.
constexpr int kSchedulers = 4;

class Calibration {
 public:
  Calibration(const std::vector<Observation>& observations, Machine machine)
      : observations_(observations), machine_(std::move(machine)) {}

  Machine fit() && {
    machine_.base_power_w = find("Sleep").power_w;
    machine_.clock_mhz = find("TwoReadFma").clock_mhz;
    const bool has_tensor = std::ranges::any_of(observations_, [](const Observation& seen) {
      return seen.benchmark.operation == "MatrixProduct";
    });
    machine_.tensor_clock_mhz =
        has_tensor ? find("MatrixProduct", true).clock_mhz : machine_.clock_mhz;
    fit_fmas();
    for (const auto& [pipe, operation] : pipe_operations()) {
      if (has_tensor || pipe != runtime::Pipe::tensor) fit_pipe(pipe, operation);
    }
    return std::move(machine_);
  }

 private:
  [[nodiscard]] const Observation& find(const std::string& operation,
                                        bool among_fmas = false) const {
    for (const Observation& seen : observations_) {
      if (seen.benchmark.operation == operation && (seen.benchmark.fmas > 0) == among_fmas)
        return seen;
    }
    throw std::logic_error("no observation of " + operation);
  }

  /// The part of the observed time, in issue slots, that the costs fitted so far do not explain.
  [[nodiscard]] double unexplained_clocks(const Observation& seen) const {
    Machine schedulers_alone = machine_;
    for (auto& [pipe, costs] : schedulers_alone.pipes) costs.busy_clocks = 0;
    return kSchedulers * (seen.clocks - predict(schedulers_alone, seen.work).clocks);
  }

  [[nodiscard]] double unexplained_energy_pj(const Observation& seen) const {
    Machine without_base = machine_;
    without_base.base_power_w = 0;
    const double lanes_per_us = 32 * machine_.multiprocessors * seen.clock_mhz / seen.clocks;
    return 1e6 * (seen.power_w - machine_.base_power_w) / lanes_per_us -
           predict(without_base, seen.work).energy;
  }

  /// The two loops differ only in their register reads, which separates those from the FMA itself.
  void fit_fmas() {
    const Observation& two = find("TwoReadFma");
    const Observation& three = find("ThreeReadFma");
    PipeCosts& fma = machine_.pipes[runtime::Pipe::fma];
    fma.busy_clocks = 1.0 / kSchedulers;
    fma.issue_clocks += unexplained_clocks(two) / two.work.on(runtime::Pipe::fma);
    machine_.third_read_clocks =
        std::max(0.0, unexplained_clocks(three) / three.work.three_read_instructions);
    machine_.register_read_energy =
        std::max(0.0, (unexplained_energy_pj(three) - unexplained_energy_pj(two)) /
                          (three.work.register_reads - two.work.register_reads));
    fma.energy = std::max(0.0, unexplained_energy_pj(two) / two.work.on(runtime::Pipe::fma));
  }

  void fit_pipe(runtime::Pipe pipe, const std::string& operation) {
    const Observation& alone = find(operation);
    const Observation& among_fmas = find(operation, true);
    machine_.pipes[pipe] = {
        .issue_clocks =
            1 + std::max(0.0, unexplained_clocks(among_fmas) / among_fmas.work.on(pipe)),
        .busy_clocks = alone.clocks / alone.work.on(pipe),
        .energy = std::max(0.0, unexplained_energy_pj(alone) / alone.work.on(pipe))};
  }

  const std::vector<Observation>& observations_;
  Machine machine_;
};

}  // namespace

Machine fit_machine(const std::vector<Observation>& observations, const std::string& name,
                    int multiprocessors) {
  return Calibration(observations,
                     {.name = name,
                      .origin = "fitted to microbenchmarks by `polytrig sfu calibrate`",
                      .energy_unit = "pJ",
                      .multiprocessors = multiprocessors,
                      .schedulers = kSchedulers})
      .fit();
}

}  // namespace polytrig::kernels
