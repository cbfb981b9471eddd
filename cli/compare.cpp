#include "experiments/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "cli/commands.hpp"
#include "cli/run_output.hpp"
#include "experiments/results.hpp"
#include "polytrig/error.hpp"

namespace polytrig::cli {
namespace {

using experiments::Json;
using experiments::plain_text;

std::string devices_of(const std::vector<Json>& records) {
  std::set<std::string> devices;
  for (const Json& record : records)
    devices.insert(record["provenance"].value("device", "unknown"));
  return fmt::format("{}", fmt::join(devices, ", "));
}

/// Why the verdict is missing, or should be read with care.
std::vector<std::string> comparison_notes(const experiments::Match& match) {
  std::vector<std::string> notes;
  for (const auto& [side, record] : {std::pair{"A", match.a}, std::pair{"B", match.b}}) {
    if (record == nullptr) {
      notes.push_back(fmt::format("not in {}", side));
    } else if (!experiments::succeeded(*record)) {
      notes.push_back(fmt::format("{} in {}", plain_text((*record)["status"]), side));
    } else if (!experiments::is_timed(*record)) {
      notes.push_back(fmt::format("no time in {}", side));
    } else {
      if (experiments::came_from_simulator(record->at("time_ms"))) {
        notes.push_back(fmt::format("simulated in {}", side));
      }
      for (const Json& flag : record->value("flags", Json::array())) {
        notes.push_back(fmt::format("{} in {}", plain_text(flag), side));
      }
    }
  }
  return notes;
}

Json comparison_json(const experiments::Match& match, double threshold) {
  const auto has_time = [](const Json* record) {
    return record != nullptr && experiments::is_timed(*record);
  };
  std::vector<std::string> notes = comparison_notes(match);
  Json json;
  json["parameters"] = (match.a != nullptr ? match.a : match.b)->at("parameters");
  if (has_time(match.a)) json["a_ms"] = match.a->at("time_ms");
  if (has_time(match.b)) json["b_ms"] = match.b->at("time_ms");
  if (has_time(match.a) && has_time(match.b)) {
    const runtime::Summary a = experiments::summary_from(json["a_ms"]);
    const runtime::Summary b = experiments::summary_from(json["b_ms"]);
    json["speedup"] = experiments::significant(a.median / b.median, 4);
    json["verdict"] =
        std::string(to_string(experiments::compare_times(json["a_ms"], json["b_ms"], threshold)));
    const auto input_of = [](const Json* record) {
      return record->at("provenance").value("input_hash", "");
    };
    if (input_of(match.a) != input_of(match.b)) notes.emplace_back("inputs differ");
  }
  json["notes"] = notes;
  return json;
}

void print_comparison(const Json& comparison) {
  for (const auto& [side, name] : {std::pair{"A", "a"}, std::pair{"B", "b"}}) {
    fmt::print("{}: {} ({})\n", side, plain_text(comparison[name]["path"]),
               plain_text(comparison[name]["device"]));
  }
  std::vector<Json> parameters;
  for (const Json& point : comparison["points"]) parameters.push_back(point["parameters"]);
  std::vector<TableRow> rows = parameter_rows(parameters);
  const std::size_t text_columns = rows[0].size();
  rows[0].insert(rows[0].end(), {"A ms (spread)", "B ms (spread)", "B's speed", "B is", "notes"});
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Json& point = comparison["points"][i];
    const auto time = [&](const char* name) {
      return point.contains(name) ? summary_cell(point[name]) : "";
    };
    rows[i + 1].insert(
        rows[i + 1].end(),
        {time("a_ms"), time("b_ms"),
         point.contains("speedup") ? fmt::format("{:.2f}", point["speedup"].get<double>()) : "",
         point.value("verdict", ""),
         fmt::format("{}", fmt::join(point["notes"].get<std::vector<std::string>>(), ", "))});
  }
  print_table(rows, text_columns);
  fmt::print("\n{} faster, {} slower, {} indistinguishable, {} not compared\n",
             comparison.value("faster", 0), comparison.value("slower", 0),
             comparison.value("indistinguishable", 0), comparison.value("not_compared", 0));
}

}  // namespace

int compare_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig compare A B\n\n"
      "Says for each point whether run B is faster than run A, slower or indistinguishable. Each\n"
      "is a results.jsonl or its folder. They may come from different devices.");
  auto add = line.add_options();
  add("threshold", value<double>("PERCENT"),
      "smaller differences are indistinguishable (default: 3)");
  add("fail-if-slower", "exit with status 1 if any point is slower");
  line.add_json();
  if (!line.parse(arguments, 2)) return 0;
  if (line.operands().size() < 2) throw InputError("compare needs two runs' results");
  const double threshold =
      line.find<double>("threshold").value_or(100 * experiments::kUsualThreshold) / 100;
  if (!(threshold >= 0)) throw InputError("--threshold must not be negative");

  const std::vector<Json> a = experiments::read_results(line.operands()[0]);
  const std::vector<Json> b = experiments::read_results(line.operands()[1]);
  const std::vector<experiments::Match> matches = experiments::match_points(a, b);
  if (std::ranges::none_of(matches, [](const auto& match) { return match.a && match.b; })) {
    throw InputError("the two runs have no point in common");
  }

  Json comparison;
  comparison["a"] = {{"path", line.operands()[0]}, {"device", devices_of(a)}};
  comparison["b"] = {{"path", line.operands()[1]}, {"device", devices_of(b)}};
  for (const char* count : {"faster", "slower", "indistinguishable", "not_compared"})
    comparison[count] = 0;
  for (const experiments::Match& match : matches) {
    const Json point = comparison_json(match, threshold);
    Json& count = comparison[point.value("verdict", "not_compared")];
    count = count.get<int>() + 1;
    comparison["points"].push_back(point);
  }
  if (line.has("json")) {
    fmt::print("{}\n", experiments::json_line(comparison));
  } else {
    print_comparison(comparison);
  }
  return line.has("fail-if-slower") && comparison["slower"] != 0 ? 1 : 0;
}

}  // namespace polytrig::cli
