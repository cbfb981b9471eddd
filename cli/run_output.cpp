#include "cli/run_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "experiments/results.hpp"

namespace polytrig::cli {
namespace {

using experiments::Json;
using experiments::plain_text;

/// The keys of all the objects, in the order in which they first appear.
std::vector<std::string> keys_of(const std::vector<Json>& objects) {
  std::vector<std::string> keys;
  for (const Json& object : objects) {
    for (const auto& item : object.items()) {
      if (std::ranges::count(keys, item.key()) == 0) keys.push_back(item.key());
    }
  }
  return keys;
}

/// That field of each record, or an empty object.
std::vector<Json> fields_called(const std::vector<Json>& records, const std::string& name) {
  std::vector<Json> fields;
  fields.reserve(records.size());
  for (const Json& record : records) fields.push_back(record.value(name, Json::object()));
  return fields;
}

void add_result_column(std::vector<TableRow>& rows, const std::string& heading,
                       const std::vector<Json>& objects, const std::string& name,
                       std::string (*show)(const Json&)) {
  rows[0].push_back(heading);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    rows[i + 1].push_back(objects[i].contains(name) ? show(objects[i][name]) : "");
  }
}

std::string error_cell(const Json& error) {
  return fmt::format("{:.2e}", error.is_number() ? error.get<double>() : INFINITY);
}

std::string record_notes(const Json& record) {
  if (!experiments::succeeded(record)) return record["status"];
  std::vector<std::string> notes = record.value("flags", std::vector<std::string>());
  const auto is_modelled = [&](const char* field) {
    return record.value(field, Json::object()).value("how", "") == "modelled";
  };
  if (experiments::came_from_simulator(record.value("time_ms", Json()))) {
    notes.emplace_back(is_modelled("errors") ? "simulated, error modelled" : "simulated");
  } else if (is_modelled("time_ms") || is_modelled("errors")) {
    notes.emplace_back("modelled");
  }
  if (record["parameters"]["method"] == "best")
    notes.push_back("= " + plain_text(record["details"]["name"]));
  return fmt::format("{}", fmt::join(notes, ", "));
}

bool waits_for_a_gpu(const Json& record) {
  const std::string reason = record.value("reason", "");
  return record["status"] == "skipped" && (reason.find("needs a GPU") != std::string::npos ||
                                           reason.find("need a GPU") != std::string::npos);
}

/// One line for all the points that need a GPU, which names their methods.
void print_points_that_need_a_gpu(const std::vector<Json>& records) {
  std::vector<std::string> methods;
  for (const Json& record : records) {
    const std::string method = plain_text(record["parameters"].value("method", Json("")));
    if (std::ranges::count(methods, method) == 0) methods.push_back(method);
  }
  fmt::print("\n{} a GPU, and {} left out: {}\n",
             records.size() == 1 ? "1 point needs" : fmt::format("{} points need", records.size()),
             records.size() == 1 ? "was" : "were", fmt::join(methods, ", "));
}

void print_reasons(const std::vector<Json>& records) {
  Json counts = Json::object();
  for (const Json& record : records) {
    if (experiments::succeeded(record)) continue;
    const std::string line =
        fmt::format("{}: {}", plain_text(record["status"]), record.value("reason", ""));
    counts[line] = counts.value(line, 0) + 1;
  }
  if (!counts.empty()) fmt::print("\n");
  for (const auto& item : counts.items())
    fmt::print("{} {}\n", plain_text(item.value()), item.key());
}

void print_record_table(const std::vector<Json>& records) {
  std::vector<TableRow> rows = parameter_rows(fields_called(records, "parameters"));
  const std::size_t text_columns = rows[0].size();
  add_result_column(rows, "ms (spread)", records, "time_ms", summary_cell);
  add_result_column(rows, "cycles", records, "cycles", plain_text);
  const std::vector<Json> baselines = fields_called(records, "baselines");
  for (const std::string& name : keys_of(baselines)) {
    add_result_column(rows, "vs " + name, baselines, name, [](const Json& baseline) {
      return fmt::format("{:.2f}", baseline.value("speedup", 0.0));
    });
  }
  add_result_column(rows, "mJ (spread)", records, "energy_mj", summary_cell);
  add_result_column(rows, "W (spread)", records, "power_w", summary_cell);

  const std::vector<Json> errors = fields_called(records, "errors");
  add_result_column(rows, "rel. L2", errors, "rel_l2", error_cell);
  add_result_column(rows, "max error", errors, "max_abs", error_cell);
  add_result_column(rows, "max rel. error", errors, "max_rel", error_cell);
  add_result_column(rows, "max ULP", errors, "max_ulp", error_cell);
  add_result_column(rows, "Parboil", errors, "passes_tolerance", [](const Json& passes) {
    return std::string(passes == true ? "pass" : "FAIL");
  });
  add_result_column(rows, "registers", records, "registers", plain_text);
  rows[0].emplace_back("notes");
  for (std::size_t i = 0; i < records.size(); ++i) rows[i + 1].push_back(record_notes(records[i]));
  print_table(rows, text_columns);
  print_reasons(records);
}

}  // namespace

std::vector<TableRow> parameter_rows(const std::vector<Json>& points) {
  std::vector<TableRow> rows(points.size() + 1);
  Json common = Json::object();
  for (const std::string& name : keys_of(points)) {
    const auto agrees = [&](const Json& point) {
      return point.contains(name) && point[name] == points[0][name];
    };
    if (points.size() > 1 && std::ranges::all_of(points, agrees)) {
      common[name] = points[0][name];
    } else {
      add_result_column(rows, name, points, name, plain_text);
    }
  }
  if (!common.empty()) fmt::print("{}\n", experiments::describe(common));
  fmt::print("\n");
  return rows;
}

std::string summary_cell(const Json& summary) {
  const runtime::Summary values = experiments::summary_from(summary);
  if (experiments::came_from_simulator(summary)) return fmt::format("{:#.4g}", values.median);
  return with_spread(values);
}

void print_records(const std::vector<Json>& records) {
  std::vector<Json> waiting;
  std::vector<Json> others;
  std::ranges::partition_copy(records, std::back_inserter(waiting), std::back_inserter(others),
                              waits_for_a_gpu);
  if (!others.empty()) print_record_table(others);
  if (!waiting.empty()) print_points_that_need_a_gpu(waiting);
}

}  // namespace polytrig::cli
