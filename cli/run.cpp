#include "experiments/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/run_output.hpp"
#include "runtime/measure/nvml.hpp"

namespace polytrig::cli {
namespace {

using experiments::Config;
using experiments::Json;
using experiments::RunReport;
using experiments::usual_results_folder;

void declare_run_options(CommandLine& line) {
  auto add = line.add_options();
  add("output,o", value("DIR"), "the folder for the results (default: results/NAME)");
  add("device", value("auto|cpu|cuda|gpgpu-sim"),
      "where the points run, in place of the config's device");
  add("data", value("DIR"),
      "where to find input files that are not beside the config (default: $POLYTRIG_DATA_DIR)");
  add("simulator", value("DIR"),
      "where GPGPU-Sim was built, for the device gpgpu-sim (default: $GPGPUSIM_ROOT)");
  add("dry-run", "list the points and measure nothing");
  add("fresh", "measure every point again");
  add("keep-failures", "do not try again the points that failed before");
  add("list", "list the shipped configs");
  line.add_json();
}

void list_shipped_configs() {
  std::vector<TableRow> rows = {{"config", "workload", "points", "question"}};
  for (const std::string& name : experiments::shipped_configs()) {
    const Config config = experiments::shipped_config(name);
    rows.push_back(
        {name, config.workload->name, std::to_string(config.points.size()), config.description});
  }
  print_table(rows, rows[0].size());
}

Config config_of(const CommandLine& line) {
  if (line.operands().empty())
    throw InputError("run needs a config; --list shows the shipped ones");
  Config config = experiments::load_config(line.operands().front());
  config.device = line.text("device", config.device);
  config.data_folder = experiments::choose_data_folder(line.find<std::string>("data"));
  if (const auto folder = line.find<std::string>("simulator")) config.simulator_folder = *folder;
  return config;
}

void print_points(const Config& config, bool as_json) {
  if (as_json) {
    Json json;
    json["experiment"] = config.name;
    json["workload"] = config.workload->name;
    json["points"] = config.points;
    fmt::print("{}\n", experiments::json_line(json));
    return;
  }
  fmt::print("{}: {} points of {}\n", config.name, config.points.size(), config.workload->name);
  const std::vector<TableRow> rows = parameter_rows(config.points);
  print_table(rows, rows[0].size());
}

/// After a kernel faults, only a new process gets a working GPU again. --fresh is dropped: it has
/// already set the old results aside, and would now do the same to the new ones.
[[noreturn]] void resume_in_new_process(const Arguments& arguments) {
  Arguments words = {"polytrig", "run", "--keep-failures"};
  std::ranges::copy_if(arguments, std::back_inserter(words), [](const std::string& word) {
    return word != "--keep-failures" && word != "--fresh";
  });
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  ::execv("/proc/self/exe", argv.data());
  throw CheckFailed("the GPU is lost to this process; go on with --keep-failures");
}

void print_run_json(const Config& config, const RunReport& report, const std::string& file) {
  Json json;
  json["experiment"] = config.name;
  json["results"] = file;
  json["measured"] = count_status(report, "ok") - report.reused;
  json["reused"] = report.reused;
  json["skipped"] = count_status(report, "skipped");
  json["failed"] = count_status(report, "failed");
  json["superseded"] = report.superseded;
  if (!report.conclusion.empty()) json["conclusion"] = report.conclusion;
  json["records"] = report.records;
  fmt::print("{}\n", experiments::json_line(json));
}

void print_run(const Config& config, const RunReport& report, const std::string& file) {
  const Json& provenance = report.records.front()["provenance"];
  const char* kind = provenance["device_kind"] == "cpu" ? "CPU" : "GPU";
  fmt::print("{} on the {} ({})\n", config.name, is_simulated(config) ? "simulator" : kind,
             provenance.value("device", ""));
  print_records(report.records);
  const auto has_energy = [](const Json& record) { return record.contains("energy_mj"); };
  if (config.energy && std::ranges::none_of(report.records, has_energy)) {
    fmt::print("\nEnergy is absent: {}.\n", is_simulated(config)
                                                ? "the simulated machine has no power model"
                                                : runtime::why_energy_is_absent());
  }
  fmt::print("\n{} measured, {} reused, {} skipped, {} failed: {}\n",
             count_status(report, "ok") - report.reused, report.reused,
             count_status(report, "skipped"), count_status(report, "failed"), file);
  if (report.superseded > 0) {
    fmt::print("{} earlier results no longer apply and went to superseded.jsonl.\n",
               report.superseded);
  }
  if (!report.conclusion.empty()) fmt::print("\n{}\n", report.conclusion);
}

}  // namespace

int run_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig run CONFIG [-o DIR]\n\n"
      "Measures each point of a sweep, and writes DIR/results.jsonl and DIR/results.csv. CONFIG "
      "is\n"
      "a TOML file or the name of a shipped config. The same command resumes an interrupted run.");
  declare_run_options(line);
  if (!line.parse(arguments, 1)) return 0;
  if (line.has("list")) {
    list_shipped_configs();
    return 0;
  }
  const Config config = config_of(line);
  for (const std::string& axis : config.idle_axes) {
    fmt::print(stderr, "Note: '{}' has no bearing on any of these points.\n", axis);
  }
  if (line.has("dry-run")) {
    print_points(config, line.has("json"));
    return 0;
  }

  const experiments::RunRequest request{
      .folder = line.find<std::string>("output").value_or(usual_results_folder(config.name)),
      .keep_failures = line.has("keep-failures"),
      .fresh = line.has("fresh")};
  RunReport report;
  try {
    report = run_experiment(config, request, progress_bar());
  } catch (const GpuLost& lost) {
    fmt::print(stderr, "polytrig: {}\n", lost.what());
    resume_in_new_process(arguments);
  }
  (line.has("json") ? print_run_json : print_run)(config, report, request.folder / "results.jsonl");
  return count_status(report, "failed") > 0 ? 1 : 0;
}

}  // namespace polytrig::cli
