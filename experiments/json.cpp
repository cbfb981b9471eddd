#include "experiments/json.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace polytrig::experiments {

double significant(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

Json summary_json(const runtime::Summary& summary, const char* how) {
  return {{"median", significant(summary.median)},
          {"q1", significant(summary.lower_quartile)},
          {"q3", significant(summary.upper_quartile)},
          {"samples", summary.samples},
          {"how", how}};
}

runtime::Summary summary_from(const Json& json) {
  return {json.at("median"), json.at("q1"), json.at("q3"), json.at("samples")};
}

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : json_line(value);
}

std::string describe(const Json& parameters) {
  std::string text;
  for (const auto& item : parameters.items()) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", item.key(), plain_text(item.value()));
  }
  return text;
}

}  // namespace polytrig::experiments
