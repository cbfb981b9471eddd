#include "support/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig {
namespace {

template <class Number>
Field number_field(Number& value, const char* kind) {
  const auto read = [&value, kind](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(&text[text.starts_with('+') ? 1 : 0], end, value);
    if (error == std::errc() && stop == end) return;
    throw InputError(fmt::format("expected {}, not '{}'", kind, text));
  };
  return {&value, read, {fmt::format("{}", value)}};
}

}  // namespace

int position_of_spelling(std::string_view word, std::span<const char* const> words,
                         std::string_view what) {
  const auto found = std::ranges::find(words, plain_key(word), plain_key);
  if (found != words.end()) return static_cast<int>(found - words.begin());
  throw InputError(
      fmt::format("unknown {} '{}'; choose from {}", what, word, fmt::join(words, ", ")));
}

Field field(bool& value) {
  const auto read = [&value](const std::string& text) {
    value = position_of_spelling(text, std::array{"no", "yes", "false", "true"}, "value") % 2 == 1;
  };
  return {&value, read, {value ? "yes" : "no"}};
}

Field field(int& value) { return number_field(value, "a small whole number"); }
Field field(double& value) { return number_field(value, "a number"); }
Field field(std::string& value) {
  return {&value, [&value](const std::string& text) { value = text; }, {value}};
}

void set_option(Options& options, std::string_view name, const std::string& text) {
  const auto key_of = [](const Option& row) { return plain_key(row.name); };
  const auto option = std::ranges::find(options, plain_key(name), key_of);
  if (option == options.end()) {
    std::vector<std::string> names(options.size());
    std::ranges::transform(options, names.begin(), &Option::name);
    throw InputError(
        fmt::format("unknown setting '{}'; the nearest is '{}'", name, nearest_word(name, names)));
  }
  for (const Option& other : options) {
    if (!other.is_set || other.repeats() || other.field.address != option->field.address) continue;
    throw InputError(fmt::format("{} is set twice{}", name,
                                 &other == &*option ? "" : ", also as " + other.name));
  }
  try {
    if (text.empty()) throw InputError("the value is empty");
    option->field.read(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
  option->is_set = true;
}

}  // namespace polytrig
