#include "apps/user_kernel/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

std::string span_text(const nlohmann::ordered_json& ends) {
  // Adding 0 turns -0 into 0.
  return fmt::format("{:.6g} to {:.6g}", ends[0].get<double>() + 0.0, ends[1].get<double>() + 0.0);
}

std::string remark_on(const nlohmann::ordered_json& call) {
  if (call.contains("left_alone")) return "left alone: " + call.value("left_alone", "");
  std::string text =
      call.value("substitute", call.contains("runs") ? "as it is" : "can be replaced");
  if (call.contains("valid")) {
    text +=
        fmt::format(", {} {}", call.value("is_guarded", false) ? "the library outside" : "ONLY for",
                    span_text(call["valid"]));
  }
  if (call.contains("shared_with")) text += "; also in " + call.value("shared_with", "");
  return text;
}

}  // namespace

nlohmann::ordered_json calls_json(const Survey& survey, const Replacements& replacements) {
  auto calls = nlohmann::ordered_json::array();
  for (std::size_t i = 0; i < survey.calls.size(); ++i) {
    const Call& call = survey.calls[i];
    nlohmann::ordered_json json = {{"place", survey.place_of(call)},
                                   {"call", call.site.callee},
                                   {"function", call.function},
                                   {"type", call.type_name}};
    if (const auto& seen = call.seen) {
      json["runs"] = seen->runs;
      if (seen->lo <= seen->hi) json["arguments"] = {seen->lo, seen->hi};
      if (seen->has_not_finite) json["has_not_finite"] = true;
    }
    if (!call.obstacle.empty()) json["left_alone"] = call.obstacle;
    if (!call.shared_with.empty()) json["shared_with"] = call.shared_with;
    if (const auto found = replacements.find(i); found != replacements.end()) {
      json["substitute"] = found->second.method;
      if (const auto& range = found->second.range) {
        json["valid"] = {range->lo, range->hi};
        json["is_guarded"] = found->second.is_guarded;
      }
    }
    calls.push_back(json);
  }
  return calls;
}

std::string calls_table(const nlohmann::ordered_json& calls) {
  if (calls.empty()) return "The kernel's own code calls no transcendental function.\n";
  std::vector<std::vector<std::string>> rows = {
      {"site", "call", "type", "runs", "arguments", "advice"}};
  for (const auto& call : calls) {
    std::string arguments = call.contains("arguments") ? span_text(call["arguments"]) : "";
    if (call.contains("has_not_finite"))
      arguments += arguments.empty() ? "inf or NaN" : ", inf or NaN";
    rows.push_back({call.value("place", ""), call.value("call", ""), call.value("type", ""),
                    call.contains("runs") ? call["runs"].dump() : "", arguments, remark_on(call)});
  }
  return table_text(rows, rows[0].size());
}

}  // namespace polytrig::apps::user_kernel
