#include "experiments/workloads/mriq_simulated.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <map>
#include <mutex>

#include "apps/mriq/plain_kernel.hpp"
#include "apps/mriq/runner.hpp"
#include "apps/mriq/slice.hpp"
#include "experiments/workloads/mriq_point.hpp"
#include "support/numpy/npy.hpp"
#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

namespace mriq = apps::mriq;

/// The simulator is deterministic, so its figures have no spread.
Json simulated_summary(double value) { return summary_json({value, value, value, 1}, "simulated"); }

runtime::SimulatedMachine machine_for(const runtime::Simulator& simulator, const Config& config,
                                      const Json& axes) {
  const runtime::SimulatedMachine machine = runtime::load_simulated_machine(
      simulator, axes.value("machine", runtime::kStudyMachine), config.folder);
  const auto kib = field_of<int>(axes, "instruction_cache_kib");
  return kib ? with_instruction_cache(machine, *kib) : machine;
}

bool uses_sfu(const Json& point) {
  const auto is_on_sfu = [](const fourier_sum::Role& role) {
    return role.path->name == "__sinf" || role.path->is_model;
  };
  const std::optional<mriq::Method> method = mriq_method(point);
  return (method && std::ranges::any_of(method->roles, is_on_sfu)) ||
         point.value("use_fast_math", false);
}

/// All that decides what the simulator does with a bench's input.
struct SimulatedPoint {
  mriq::Method method;
  runtime::SimulatedMachine machine;
  runtime::SimulatedLaunch launch;

  [[nodiscard]] std::string simulation_key() const {
    return runtime::source_hash(launch.source) + machine_hash(machine);
  }
};

class SimulatedBench : public Bench {
 public:
  SimulatedBench(const runtime::Simulator& simulator, const Config& config, const Json& axes,
                 mriq::Input input, const mriq::Budget& budget, bool wants_slice)
      : problem_(std::move(input), Device::cpu),
        machine_(machine_for(simulator, config, axes)),
        host_(simulator),
        time_limit_s_(config.time_limit_s),
        budget_(budget),
        slice_(wants_slice ? middle_slice(problem_) : std::nullopt) {}

  [[nodiscard]] std::string input_hash() const override {
    return mriq::input_hash(problem_.input());
  }
  [[nodiscard]] std::string compiler() const override { return runtime_compiler(Device::cuda); }
  std::unique_ptr<Trial> trial(const Json& point) override;

  /// Points that give the simulator the same work, as two designs of a unit do, share one run.
  const runtime::Simulation& simulate(const SimulatedPoint& point) {
    const auto run = [this, point] {
      return host_.run(point.machine, point.launch, time_limit_s_);
    };
    std::unique_lock lock(mutex_);
    const std::shared_future<runtime::Simulation> simulation =
        simulations_.emplace(point.simulation_key(), std::async(std::launch::deferred, run))
            .first->second;
    lock.unlock();
    return simulation.get();
  }

  Findings examine(const SimulatedPoint& point) {
    const runtime::Simulation& simulation = simulate(point);
    if (!reference_) reference_ = full_reference(problem_);
    mriq::Output output = checked_output(simulation, point.method, problem_.input(), *reference_);
    const bool is_unit = is_modelled(point.method);
    if (is_unit) {
      const mriq::Method on_host = fourier_sum::parse_method(method_name(point.method));
      output = make_runner(on_host, problem_)->compute();
    }

    Findings findings{.log = SideFile{"log", "txt", simulation.log}};
    Json& fields = findings.fields;
    fields["details"] = mriq_details(point.method);
    fields["details"]["samples"] = problem_.extent().samples;
    fields["details"]["voxels"] = problem_.extent().voxels;
    fields["details"]["machine"] = machine_.name;
    fields["errors"] = mriq_errors(assess(output, *reference_), budget_);
    fields["errors"]["how"] = is_unit ? "modelled" : "simulated";
    fields["registers"] = simulation.registers;
    fields["cycles"] = simulation.cycles;
    fields["instructions"] = simulation.instructions;
    fields["time_ms"] = simulated_summary(simulation.time_ms);
    if (const auto power_w = simulation.power_w) {
      fields["energy_mj"] = simulated_summary(*power_w * simulation.time_ms);
      fields["power_w"] = simulated_summary(*power_w);
    }
    if (slice_) findings.file = {"slice", "npy", npy_bytes(slice_images(*slice_, output))};
    return findings;
  }

 private:
  mriq::Problem problem_;
  runtime::SimulatedMachine machine_;
  runtime::SimulatorHost host_;
  int time_limit_s_;
  mriq::Budget budget_;
  std::optional<mriq::Slice> slice_;
  std::optional<mriq::Reference> reference_;
  std::mutex mutex_;
  std::map<std::string, std::shared_future<runtime::Simulation>> simulations_;
};

class SimulatedTrial : public Trial {
 public:
  SimulatedTrial(SimulatedBench& bench, SimulatedPoint point)
      : bench_(bench), point_(std::move(point)) {}

  [[nodiscard]] std::string source_hash() const override { return point_.simulation_key(); }
  /// The simulation belongs to this step, since several may run at once.
  void compile() override { bench_.simulate(point_); }
  Findings examine() override { return bench_.examine(point_); }
  std::optional<runtime::Contender> contender() override { return std::nullopt; }

 private:
  SimulatedBench& bench_;
  SimulatedPoint point_;
};

std::unique_ptr<Trial> SimulatedBench::trial(const Json& point) {
  const std::optional<mriq::Method> named = mriq_method(point);
  if (!named) throw Skip("'best' cannot be simulated; name a method, such as __sinf");
  mriq::Method method = *named;
  method.compiler_options = compiler_options(point);
  const runtime::SfuChanges changes{.latency_cycles = field_of<int>(point, "sfu_latency"),
                                    .interval_cycles = field_of<int>(point, "sfu_interval"),
                                    .energy_ratio = field_of<double>(point, "sfu_energy")};
  try {
    method = complete_for_plain_kernel(method, problem_.input());
    return std::make_unique<SimulatedTrial>(*this,
                                            SimulatedPoint{method, with_sfu(machine_, changes),
                                                           plain_launch(method, problem_.input())});
  } catch (const InputError& error) {
    throw Skip(error.what());
  }
}

}  // namespace

std::vector<Axis> simulator_axes() {
  return {input_axis({"machine",
                      [](const Entry& entry) { return Json(std::string(trim(entry.text()))); }}),
          input_axis(integer_axis("instruction_cache_kib", 1, 1024)),
          integer_axis("sfu_latency", 1, runtime::kMaxSfuCycles),
          integer_axis("sfu_interval", 1, runtime::kMaxSfuCycles),
          number_axis("sfu_energy", 0, 100)};
}

void settle_simulator_axes(Json& point) {
  for (const Axis& axis : simulator_axes()) {
    if (!axis.of_input && point.contains(axis.name) && !uses_sfu(point)) point.erase(axis.name);
  }
}

void skip_if_simulated(const Json& point) {
  for (const Axis& axis : simulator_axes()) {
    if (point.contains(axis.name)) {
      throw Skip(fmt::format("the axis '{}' needs the device {}", axis.name, kSimulatedDevice));
    }
  }
}

std::unique_ptr<Bench> open_simulated_mriq(const Config& config, const Json& axes,
                                           apps::mriq::Input input,
                                           const apps::mriq::Budget& budget, bool wants_slice) {
  mriq::check_simulated_size(input);
  return std::make_unique<SimulatedBench>(runtime::find_simulator(config.simulator_folder), config,
                                          axes, std::move(input), budget, wants_slice);
}

}  // namespace polytrig::experiments
