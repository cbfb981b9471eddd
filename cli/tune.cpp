#include "apps/mriq/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/mriq/tuning_file.hpp"
#include "cli/commands.hpp"
#include "cli/mriq_options.hpp"
#include "cli/mriq_output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/table.hpp"
#include "polytrig/error.hpp"

namespace polytrig::cli {
namespace {

using apps::mriq::Trial;
using apps::mriq::TuneResult;

constexpr double kMaxTuneSeconds = 24 * 3600;

void print_tuning(const apps::mriq::Problem& problem, const TuneResult& result,
                  const apps::mriq::Budget& budget, const std::filesystem::path& file) {
  fmt::print("{}\n{} kernels tried{}. The budget is {}.\n\n", describe_problem(problem),
             result.trials, result.out_of_time ? " before the time ran out" : "",
             to_string(budget));
  const auto baseline =
      std::find_if(result.winners.begin(), result.winners.end(),
                   [](const Trial& trial) { return method_name(trial.method) == "__sinf"; });
  std::vector<TableRow> rows = {
      {"Method", "ms", "vs __sinf", "Relative L2", "Worst/tolerance", "Budget"}};
  for (const auto& [method, ms, quality, meets_budget] : result.winners) {
    rows.push_back({to_string(method), fmt::format("{:#.4g}", ms.median),
                    baseline == result.winners.end()
                        ? ""
                        : fmt::format("{:.2f}", baseline->kernel_ms.median / ms.median),
                    fmt::format("{:.1e}", quality.rel_l2_error),
                    fmt::format("{:.2f}", quality.worst_over_tolerance),
                    meets_budget ? "met" : "missed"});
  }
  print_table(rows);
  if (std::ranges::any_of(result.winners, &apps::mriq::Quality::is_sampled, &Trial::quality)) {
    fmt::print(
        "The errors are from a sample of the voxels, but a budget that is met holds on all.\n");
  }
  fmt::print("\nKept in {}\n", file.string());
}

void print_tuning_json(const apps::mriq::Problem& problem, const TuneResult& result,
                       const apps::mriq::Budget& budget, const std::filesystem::path& file) {
  nlohmann::ordered_json json = problem_json(problem);
  json.update(
      {{"trials", result.trials}, {"out_of_time", result.out_of_time}, {"file", file.string()}});
  json.update(budget_json(budget));
  for (const Trial& trial : result.winners) {
    nlohmann::ordered_json entry = {{"method", to_string(trial.method)},
                                    {"meets_budget", trial.meets_budget}};
    entry.update(time_and_quality_json(trial.kernel_ms, trial.quality));
    json["results"].push_back(entry);
  }
  print_json(json);
}

}  // namespace

int tune_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig tune [-i INPUT] [--max-rel-l2 E] [--seconds S] [--method M]...\n\n"
      "Finds each MRI-Q method's fastest launch settings for this GPU and inputs of this size.\n"
      "`polytrig mriq` then uses what it found.");
  apps::mriq::TuneRequest request;
  auto add = line.add_options();
  add("input,i", value("INPUT")->default_value("scattered"), kMriqInputHelp);
  add("method", value<Arguments>("M..."), "tune only these methods");
  line.add_table(
      {budget_option(request.budget), {"seconds", "S", field(request.seconds), "the time limit"}});
  line.add_json();
  if (!line.parse(arguments, 0)) return 0;

  if (!(request.seconds > 0 && request.seconds <= kMaxTuneSeconds)) {
    throw InputError(fmt::format("--seconds must be above 0 and at most {}", kMaxTuneSeconds));
  }
  for (const std::string& method : line.find<Arguments>("method").value_or(Arguments{})) {
    request.methods.push_back(fourier_sum::parse_method(method));
  }
  runtime::require_gpu("tune");
  const std::filesystem::path file = apps::mriq::writable_tuning_file();
  const apps::mriq::Problem problem(load_input_with_notes(line.text("input")), Device::cuda);
  const TuneResult result = tune(problem, request, progress_bar());

  std::vector<apps::mriq::TunedMethod> tuned;
  for (const Trial& trial : result.winners) {
    tuned.push_back(
        {to_string(trial.method), 1e9 * trial.kernel_ms.median / problem.input().pairs()});
  }
  write_tuning(file, runtime::gpu().name, apps::mriq::size_class(problem.extent()), tuned);
  (line.has("json") ? print_tuning_json : print_tuning)(problem, result, request.budget, file);

  if (!result.shortfall.empty()) throw CheckFailed(result.shortfall);
  return 0;
}

}  // namespace polytrig::cli
