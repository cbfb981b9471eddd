// Points and results are JSON objects, whose fields keep the order in which they were set.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "runtime/measure/statistics.hpp"

namespace polytrig::experiments {

using Json = nlohmann::ordered_json;

/// Rounds to significant digits. More than a measurement has would only make the files larger.
double significant(double value, int digits = 6);

/// `how` is "measured", "simulated" or "modelled".
Json summary_json(const runtime::Summary& summary, const char* how = "measured");
runtime::Summary summary_from(const Json& json);

inline bool came_from_simulator(const Json& summary) {
  return summary.contains("how") && summary["how"] == "simulated";
}

/// The JSON on one line, without a newline. Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& json);

/// A string as it is, anything else as JSON.
std::string plain_text(const Json& value);

/// A point's parameters as text, such as "method=poly degree=7".
std::string describe(const Json& parameters);

template <class T>
std::optional<T> field_of(const Json& object, const std::string& name) {
  return object.contains(name) ? std::optional(object[name].get<T>()) : std::nullopt;
}

}  // namespace polytrig::experiments
