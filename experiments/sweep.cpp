#include "experiments/sweep.hpp"

#include <fmt/format.h>

#include <cmath>

namespace polytrig::experiments {
namespace {

/// One axis of one sweep.
struct Dimension {
  std::string name;
  std::vector<Json> values;
};

[[noreturn]] void refuse_size(const Entry& entry, double points) {
  entry.refuse(fmt::format("that makes {:.0f} points; the limit is {}", points, kMaxPoints));
}

/// { from = 3, to = 11, step = 2 }, with both ends.
std::vector<Entry> range_items(const Entry& range) {
  constexpr double kHuge = 1e300;
  range.allow_only({"from", "to", "step"});
  const double from = range.at("from").number(-kHuge, kHuge);
  const double to = range.at("to").number(-kHuge, kHuge);
  if (to < from) range.refuse("'to' is below 'from'; a range counts upwards");
  const double step = range.find("step") != nullptr ? range.at("step").number(1 / kHuge, kHuge) : 1;
  // Steps such as 0.1 are inexact. The slack keeps the last value in, and printing 12 digits below
  // restores the decimals that were meant.
  const double count = std::floor((to - from) / step + 1e-9) + 1;
  if (count > kMaxPoints) refuse_size(range, count);
  std::vector<Entry> items(static_cast<std::size_t>(count),
                           {.key = range.key, .place = range.place});
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i].scalar = fmt::format("{:.12g}", from + static_cast<double>(i) * step);
  }
  return items;
}

std::vector<Json> axis_values(const Axis& axis, const Entry& entry, Config& config) {
  std::vector<Json> values;
  for (const Entry& item : entry.items()) {
    if (item.kind != Entry::Kind::table) {
      values.push_back(axis.read(item));
    } else if (axis.name == "input") {
      item.allow_only({"file", "optional"});
      values.push_back(axis.read(item.at("file")));
      if (item.is_set("optional")) config.optional_files.insert(plain_text(values.back()));
    } else {
      for (const Entry& step : range_items(item)) values.push_back(axis.read(step));
    }
    if (values.size() > kMaxPoints) refuse_size(entry, static_cast<double>(values.size()));
  }
  if (values.empty()) entry.refuse("the list is empty");
  return values;
}

std::vector<Dimension> dimensions_of(const Entry& sweep, Config& config) {
  std::vector<std::string> names;
  for (const Axis& axis : config.workload->axes) names.push_back(axis.name);
  for (const Entry& child : sweep.children) {
    if (std::ranges::count(config.workload->options, child.key) > 0 ||
        std::ranges::count(kCommonKeys, child.key) > 0) {
      child.refuse("this is no axis: move it above the first [sweep]");
    }
  }
  sweep.allow_only(names);

  std::vector<Dimension> dimensions;
  for (const Axis& axis : config.workload->axes) {
    const Entry* entry = sweep.find(axis.name);
    if (entry == nullptr) entry = config.document.find(axis.name);
    if (entry != nullptr) {
      dimensions.push_back({axis.name, axis_values(axis, *entry, config)});
    } else if (!axis.usual.is_null()) {
      dimensions.push_back({axis.name, std::vector<Json>(axis.usual.begin(), axis.usual.end())});
    }
  }
  return dimensions;
}

std::vector<Json> combinations(const std::vector<Dimension>& dimensions) {
  std::vector<Json> points(1, Json::object());
  for (const auto& [name, values] : dimensions) {
    std::vector<Json> longer;
    for (const Json& point : points) {
      for (const Json& value : values) longer.emplace_back(point)[name] = value;
    }
    points = std::move(longer);
  }
  return points;
}

}  // namespace

void expand_sweeps(Config& config) {
  std::vector<Entry> sweeps = config.document.items_of("sweep");
  if (sweeps.empty())
    sweeps.push_back({.kind = Entry::Kind::table, .place = config.document.place});

  double total = 0;
  std::set<std::string> seen;
  for (const Entry& sweep : sweeps) {
    const std::vector<Dimension> dimensions = dimensions_of(sweep, config);
    double count = 1;
    for (const Dimension& axis : dimensions) count *= static_cast<double>(axis.values.size());
    total += count;
    if (total > kMaxPoints) refuse_size(sweep, total);

    for (Json& point : combinations(dimensions)) {
      if (config.workload->settle != nullptr) sweep.blame([&] { config.workload->settle(point); });
      if (seen.insert(json_line(point)).second) config.points.push_back(point);
    }
  }

  for (const Axis& axis : config.workload->axes) {
    const auto sets = [&](const Entry& table) { return table.find(axis.name) != nullptr; };
    const auto has = [&](const Json& point) { return point.contains(axis.name); };
    if ((sets(config.document) || std::ranges::any_of(sweeps, sets)) &&
        std::ranges::none_of(config.points, has)) {
      config.idle_axes.push_back(axis.name);
    }
  }
}

Json input_of(const Workload& workload, const Json& point) {
  Json input = Json::object();
  for (const Axis& axis : workload.axes) {
    if (axis.of_input && point.contains(axis.name)) input[axis.name] = point[axis.name];
  }
  return input;
}

Json baseline_point(const Workload& workload, const Json& input, const std::string& method) {
  Json point = input;
  for (const Axis& axis : workload.axes) {
    if (!axis.of_input && !axis.usual.is_null()) point[axis.name] = axis.usual.front();
  }
  point["method"] = method;
  if (workload.settle != nullptr) workload.settle(point);
  return point;
}

}  // namespace polytrig::experiments
