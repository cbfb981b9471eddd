// The public way to run a config, and the defaults that the command line shares with it.
#include <algorithm>

#include "experiments/run.hpp"
#include "support/process.hpp"

namespace polytrig {

int experiments::count_status(const RunReport& report, const char* status) {
  return static_cast<int>(std::ranges::count_if(
      report.records, [&](const Json& record) { return record["status"] == status; }));
}

std::filesystem::path experiments::usual_results_folder(std::string name) {
  // The name is the user's text, and must not lead out of results/.
  std::ranges::replace(name, '/', '_');
  return "results/" + (name.starts_with('.') ? '_' + name : name);
}

std::filesystem::path experiments::choose_data_folder(const std::optional<std::string>& asked) {
  if (std::error_code ignored; asked && !std::filesystem::is_directory(*asked, ignored)) {
    throw InputError("--data: '" + *asked + "' is not a folder");
  }
  return asked.value_or(environment_value("POLYTRIG_DATA_DIR").value_or(""));
}

ExperimentResult run_config(const ExperimentRequest& request, const Progress& progress) {
  using namespace experiments;
  Config config = load_config(request.config);
  if (request.device) config.device = to_string(*request.device);
  config.data_folder = choose_data_folder(request.data_folder);
  const auto folder = request.output.empty() ? usual_results_folder(config.name) : request.output;
  const RunReport report = run_experiment(
      config, {.folder = folder, .keep_failures = request.keep_failures, .fresh = request.fresh},
      progress);

  ExperimentResult result{.results_file = folder / "results.jsonl",
                          .measured = count_status(report, "ok") - report.reused,
                          .reused = report.reused,
                          .skipped = count_status(report, "skipped"),
                          .failed = count_status(report, "failed"),
                          .conclusion = report.conclusion};
  for (const Json& record : report.records) result.records.push_back(json_line(record));
  return result;
}

}  // namespace polytrig
