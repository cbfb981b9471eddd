// Option tables. Each kind of request has a function that returns its table: a row for each option,
// bound to a field of one request. The command line and its help, a config's axes, the settings in
// "sin,max-ulp=2", a header's Command line and CMake's keywords are all made from those rows.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "support/choice.hpp"

namespace polytrig {

/// Where an option's value is kept. field() makes one for the usual types.
struct Field {
  const void* address = nullptr;  ///< Two rows with one address are two names for one option.
  std::function<void(const std::string&)> read;  ///< Stores a value, or throws InputError.
  std::vector<std::string> texts{};  ///< What the field held when it was bound, as `read` takes it.
};

/// The values that a config may give to a numeric option.
struct Limits {
  double lo = 0, hi = 0;
  bool whole = false;
};

struct Option {
  std::string name;  ///< As on the command line, without the leading dashes.
  /// How the help shows the value: "N", a list of choices such as "cpu|cuda", "X..." if the option
  /// may be repeated, or "" for a switch.
  std::string value;
  Field field;
  std::string help;
  std::optional<Limits> limits{};
  bool is_set = false;

  [[nodiscard]] bool is_switch() const { return value.empty(); }
  [[nodiscard]] bool repeats() const { return value.ends_with("..."); }
};

using Options = std::vector<Option>;

/// Stores `text` in the option's field. The name may have any letter case, and _ for -. Throws
/// InputError for an unknown name, a bad value, or a second value where only one is taken.
void set_option(Options& options, std::string_view name, const std::string& text);

Field field(bool& value);
Field field(int& value);
Field field(double& value);
Field field(std::string& value);

template <class Choice, class = std::enable_if_t<std::is_enum_v<Choice>>>
Field field(Choice& value) {
  return {&value,
          [&value](const std::string& text) { value = parse_choice<Choice>(text, "value"); },
          {std::string(spelling_of(value))}};
}

template <class T>
Field field(std::optional<T>& value) {
  return {&value, [&value](const std::string& text) { field(value.emplace()).read(text); },
          value ? field(*value).texts : std::vector<std::string>()};
}

/// For an option that may be repeated.
template <class T>
Field field(std::vector<T>& values) {
  Field all{&values,
            [&values](const std::string& text) { field(values.emplace_back()).read(text); }};
  for (T& value : values) all.texts.push_back(field(value).texts.at(0));
  return all;
}

}  // namespace polytrig
