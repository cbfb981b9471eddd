#include "experiments/option_axes.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

std::string option_key(const Option& option) { return plain_key(option.name); }

void set_from_json(Options& options, const Option& option, const Json& value) {
  for (const std::string& text : split(plain_text(value), ';'))
    set_option(options, option_key(option), text);
}

}  // namespace

Axis option_axis(const Option& option) {
  const std::string key = option_key(option);
  if (option.is_switch()) return flag_axis(key);
  if (const auto words = split(option.value, '|'); words.size() > 1) return choice_axis(key, words);
  if (const auto& limits = option.limits) {
    return limits->whole ? integer_axis(key, std::llround(limits->lo), std::llround(limits->hi))
                         : number_axis(key, limits->lo, limits->hi);
  }
  return {key, [repeats = option.repeats()](const Entry& entry) {
            if (!repeats || entry.children.empty()) return Json(entry.text());
            std::string text;
            for (const Entry& item : entry.items()) text += item.text() + ';';
            return Json(text.substr(0, text.size() - 1));
          }};
}

std::vector<std::string> option_keys(const Options& options) {
  std::vector<std::string> keys(options.size());
  std::ranges::transform(options, keys.begin(), option_key);
  return keys;
}

void read_point(Options options, const Json& point) {
  for (const Option& option : options) {
    const std::string key = option_key(option);
    if (point.contains(key)) set_from_json(options, option, point[key]);
  }
}

void read_table(Options options, const Entry& table) {
  for (const Option& option : options) {
    if (const Entry* entry = table.find(option.name)) {
      const Json value = option_axis(option).read(*entry);
      entry->blame([&] { set_from_json(options, option, value); });
    }
  }
}

}  // namespace polytrig::experiments
