// `sfu calibrate`, `sfu predict` and `sfu require`: the throughput and energy model.
#include <fmt/format.h>

#include "apps/mriq/measure.hpp"
#include "apps/mriq/pair_work.hpp"
#include "apps/mriq/synthetic.hpp"
#include "cli/mriq_options.hpp"
#include "cli/progress_bar.hpp"
#include "cli/sfu.hpp"
#include "cli/table.hpp"
#include "kernels/model/calibrate.hpp"
#include "kernels/model/machine_file.hpp"
#include "polytrig/error.hpp"
#include "runtime/architecture.hpp"
#include "runtime/measure/nvml.hpp"
#include "runtime/nvrtc.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"

namespace polytrig::cli {
namespace {

/// Each resource of the model is the bottleneck of at least one of these.
const Arguments kPredictedMethods = {"sinf",           "sincospif",       "__sinf", "poly:7",
                                     "poly:11",        "mix:7",           "table",  "table16",
                                     "__sinf+table:1", "__sinf+table16:0"};
const Arguments kMethodsWithoutTensorCores = {"sinf", "__sinf", "poly:7"};

void add_machine_options(CommandLine& line, const char* machine) {
  line.add_options()("machine", value("M")->default_value(machine),
                     "hopper, gtx480 or a machine file");
  line.add_json();
}

kernels::Machine chosen_machine(const CommandLine& line) {
  kernels::Machine machine = kernels::load_machine(line.text("machine"));
  if (machine.name == "GTX480") {
    fmt::print(stderr,
               "Note: GPGPU-Sim contradicts this model of the GTX480, which overstates what a "
               "cheaper unit buys. `polytrig run study-unit` simulates that GPU.\n");
  }
  return machine;
}

/// Every machine is given the instructions that Hopper would run on the standard input.
kernels::Work standard_pair_work(const std::string& method) {
  const apps::mriq::Recipe standard;
  const fourier_sum::Extent extent{static_cast<int>(standard.samples),
                                   static_cast<int>(standard.voxels), standard.phase_turns};
  return apps::mriq::pair_work(complete(fourier_sum::parse_method(method), extent, {}), {});
}

nlohmann::ordered_json prediction_json(const std::string& method, const kernels::Machine& machine,
                                       const kernels::Work& work) {
  if (work.on(runtime::Pipe::tensor) > 0 && !machine.pipes.contains(runtime::Pipe::tensor)) {
    throw InputError(
        fmt::format("method '{}' uses tensor cores, and the {} has none", method, machine.name));
  }
  const kernels::Prediction prediction = predict(machine, work);
  return {{"method", method},
          {"modelled",
           {{"limit", prediction.limit},
            {"time_ps", prediction.time_ps},
            {"energy", prediction.energy}}}};
}

/// Methods that the user names must all run. Of the usual ones, those run that fit the GPU.
nlohmann::ordered_json validated_predictions(const Arguments& methods, bool are_named,
                                             const kernels::Machine& machine) {
  runtime::require_gpu("--validate");
  runtime::require_machine_code(runtime::gpu().architecture);
  if (machine.energy_unit != "pJ")
    throw InputError("--validate needs a machine whose energy is in pJ");
  const apps::mriq::Problem problem(apps::mriq::synthesize({}), Device::cuda);
  const double ps_per_ms = 1e9 / problem.input().pairs();
  const apps::mriq::MeasureRequest request{
      .methods = are_named ? methods : methods_that_fit(methods, problem),
      .check = apps::mriq::Check::none,
      .energy = runtime::EnergyPlan{.rounds = 1}};
  const std::vector<apps::mriq::Measurement> runs = measure(problem, request).methods;
  if (!runs[0].energy) {
    fmt::print(stderr, "Note: energy is not measured, since {}.\n",
               runtime::why_energy_is_absent());
  }
  std::vector<nlohmann::ordered_json> rows(runs.size());
  parallel_for(runs.size(), [&](std::size_t i) {
    const apps::mriq::Measurement& run = runs[i];
    rows[i] = prediction_json(run.requested, machine,
                              apps::mriq::pair_work(run.method, problem.target()));
    rows[i]["measured"]["time_ps"] = ps_per_ms * run.kernel_ms.median;
    if (run.energy) rows[i]["measured"]["energy"] = ps_per_ms * run.energy->energy_mj.median;
  });
  return rows;
}

nlohmann::ordered_json standard_predictions(const Arguments& methods,
                                            const kernels::Machine& machine) {
  std::vector<nlohmann::ordered_json> rows(methods.size());
  parallel_for(methods.size(), [&](std::size_t i) {
    rows[i] = prediction_json(methods[i], machine, standard_pair_work(methods[i]));
  });
  return rows;
}

void print_predictions(const nlohmann::ordered_json& predictions, const kernels::Machine& machine) {
  std::vector<TableRow> rows = {{"Method", "Bound by", "Modelled ps", "Measured ps", "Deviation",
                                 "Modelled energy", "Measured energy", "Deviation"}};
  for (const auto& prediction : predictions) {
    TableRow& row =
        rows.emplace_back(TableRow{prediction["method"], prediction["modelled"]["limit"]});
    for (const char* quantity : {"time_ps", "energy"}) {
      const double modelled = prediction["modelled"][quantity];
      const double measured =
          prediction.value("measured", nlohmann::ordered_json::object()).value(quantity, 0.0);
      row.insert(
          row.end(),
          {fmt::format("{:#.4g}", modelled), measured > 0 ? fmt::format("{:#.4g}", measured) : "",
           measured > 0 ? fmt::format("{:+.0f}%", 100 * (modelled / measured - 1)) : ""});
    }
  }
  fmt::print("MRI-Q on the {}, for each pair. Energy is in {}.\n\n", machine.name,
             machine.energy_unit);
  print_table(rows, 2);
}

}  // namespace

int sfu_calibrate_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig sfu calibrate -o FILE\n\nFits a machine file to microbenchmarks on this "
      "GPU.");
  line.add_options()("output,o", value("FILE")->required(), "the machine file");
  if (!line.parse(arguments, 0)) return 0;
  const std::string path = line.text("output");
  require_writable(path);

  const std::vector<kernels::Observation> observations = kernels::observe_gpu(progress_bar());
  const runtime::Gpu& gpu = runtime::gpu();
  const kernels::Machine machine = fit_machine(observations, gpu.name, gpu.multiprocessors);
  write_file(path, machine_text(machine));
  if (!machine.pipes.contains(runtime::Pipe::tensor)) {
    fmt::print(stderr, "Left out: the tensor cores, which polytrig uses from sm_{} on.\n",
               runtime::kTensorArchitecture);
  }
  std::vector<TableRow> rows = {{"Measured loop", "FMAs around", "Clocks", "MHz", "W"}};
  for (const kernels::Observation& seen : observations) {
    rows.push_back({seen.benchmark.operation, std::to_string(seen.benchmark.fmas),
                    fmt::format("{:.1f}", seen.clocks), fmt::format("{:.0f}", seen.clock_mhz),
                    fmt::format("{:.0f}", seen.power_w)});
  }
  print_table(rows);
  return 0;
}

int sfu_predict_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig sfu predict [--machine M] [--method M]... [--validate]\n\n"
      "Models MRI-Q's time and energy from the instructions of its inner loops.");
  auto add = line.add_options();
  add("method", value<Arguments>("M..."), "a method, as for `polytrig mriq`");
  add("validate", "also measure the methods on this GPU");
  add_machine_options(line, "hopper");
  if (!line.parse(arguments, 0)) return 0;

  const kernels::Machine machine = chosen_machine(line);
  const Arguments methods = line.find<Arguments>("method").value_or(
      machine.pipes.contains(runtime::Pipe::tensor) ? kPredictedMethods
                                                    : kMethodsWithoutTensorCores);
  const nlohmann::ordered_json predictions =
      line.has("validate") ? validated_predictions(methods, line.has("method"), machine)
                           : standard_predictions(methods, machine);
  if (line.has("json")) {
    print_sfu_json({{"machine", machine.name},
                    {"energy_unit", machine.energy_unit},
                    {"per_pair", predictions}},
                   line.has("validate") ? Device::cuda : Device::cpu);
  } else {
    print_predictions(predictions, machine);
  }
  return 0;
}

int sfu_require_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig sfu require [--machine M] [--speed-up S] [--power-ratio P]\n\n"
      "Solves the model for the unit that would give MRI-Q on __sinf this speed-up and power.\n"
      "The defaults are the 2015 study's claims.");
  double speed_up = 1.2;
  double power_ratio = 125.0 / 185;
  auto add = line.add_options();
  add("speed-up", po::value(&speed_up)->value_name("S"), "over today's unit (default: 1.2)");
  add("power-ratio", po::value(&power_ratio)->value_name("P"), "to today's (default: 125/185)");
  add_machine_options(line, "gtx480");
  if (!line.parse(arguments, 0)) return 0;
  if (!(speed_up > 0 && power_ratio > 0 && std::isfinite(speed_up * power_ratio))) {
    throw InputError("--speed-up and --power-ratio must be positive numbers");
  }

  const kernels::Machine machine = chosen_machine(line);
  const kernels::PipeCosts today = machine.costs(runtime::Pipe::sfu);
  const kernels::RequiredSfu needed =
      required_sfu(machine, standard_pair_work("__sinf"), speed_up, power_ratio);
  if (line.has("json")) {
    print_sfu_json({{"machine", machine.name},
                    {"how", "modelled"},
                    {"energy_unit", machine.energy_unit},
                    {"speed_up", speed_up},
                    {"power_ratio", power_ratio},
                    {"today", {{"busy_clocks", today.busy_clocks}, {"energy", today.energy}}},
                    {"needed", {{"busy_clocks", needed.busy_clocks}, {"energy", needed.energy}}},
                    {"max_speed_up", needed.max_speed_up},
                    {"least_power_ratio", needed.least_power_ratio}},
                   Device::cpu);
    return 0;
  }
  fmt::print("Modelled: MRI-Q on the {}, {:.3g} times as fast at {:.3g} times the power.\n\n",
             machine.name, speed_up, power_ratio);
  const auto row = [](const std::string& name, double now, double then, bool possible) -> TableRow {
    return {name, fmt::format("{:.3g}", now),
            possible ? fmt::format("{:.3g}", then) : "out of reach"};
  };
  print_table(
      {{"The unit's", "Today", "Needed"},
       row("Clocks a warp", today.busy_clocks, needed.busy_clocks, speed_up <= needed.max_speed_up),
       row("Energy in " + machine.energy_unit, today.energy, needed.energy, needed.energy >= 0)});
  fmt::print(
      "\nNo unit gives more than {:.3g} times the speed, nor at this speed less than {:.3g} times "
      "the power.\n",
      needed.max_speed_up, needed.least_power_ratio);
  return 0;
}

}  // namespace polytrig::cli
