#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace polytrig {

/// Parses a user's file. The result is_discarded() if the text is not JSON, or if it nests far more
/// deeply than any of our formats: copying or printing such a value would overflow the stack.
inline nlohmann::ordered_json parse_json(std::string_view text) {
  using Json = nlohmann::ordered_json;
  constexpr int kMaxDepth = 32;
  bool too_deep = false;
  const auto keeps = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    too_deep = too_deep || depth > kMaxDepth;
    return !too_deep;
  };
  Json json = Json::parse(text, keeps, /*allow_exceptions=*/false);
  return too_deep ? Json(Json::value_t::discarded) : json;
}

}  // namespace polytrig
