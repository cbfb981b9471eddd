#include "support/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig {
namespace {

template <class T>
std::optional<T> only_value(const std::string& key, const std::vector<T>& values) {
  if (values.size() > 1) throw InputError(fmt::format("{} takes one value", key));
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

}  // namespace

Settings::Settings(std::string_view text, const std::vector<std::string>& keys) {
  const std::vector<std::string> items = split(lower_case(text), ',');
  for (std::size_t i = 1; i < items.size(); ++i) {
    const std::vector<std::string> sides = split(items[i], '=');
    if (sides.size() != 2) {
      throw InputError(fmt::format("'{}' in '{}' is not of the form KEY=VALUE", items[i], text));
    }
    if (std::find(keys.begin(), keys.end(), sides[0]) == keys.end()) {
      throw InputError(fmt::format("unknown setting '{}' in '{}'; the nearest is '{}'", sides[0],
                                   text, nearest_word(sides[0], keys)));
    }
    if (!values_.emplace(sides[0], sides[1]).second) {
      throw InputError(fmt::format("{} is set twice in '{}'", sides[0], text));
    }
  }
}

std::string Settings::head_of(std::string_view text) { return lower_case(split(text, ',')[0]); }

std::vector<double> Settings::numbers(const std::string& key, double lo, double hi) const {
  if (!values_.contains(key)) return {};
  std::vector<double> values;
  for (const std::string& word : split(values_.at(key), '/')) {
    double& value = values.emplace_back();
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, value);
    if (error != std::errc() || stop != end || !(value >= lo && value <= hi)) {
      throw InputError(
          fmt::format("{} must be a number from {} to {}, not '{}'", key, lo, hi, word));
    }
  }
  return values;
}

std::vector<long long> Settings::integers(const std::string& key, long long lo,
                                          long long hi) const {
  std::vector<long long> values;
  for (const double value : numbers(key, static_cast<double>(lo), static_cast<double>(hi))) {
    if (value != std::floor(value)) {
      throw InputError(fmt::format("{} must be a whole number, not {}", key, value));
    }
    values.push_back(static_cast<long long>(value));
  }
  return values;
}

std::optional<double> Settings::number(const std::string& key, double lo, double hi) const {
  return only_value(key, numbers(key, lo, hi));
}

std::optional<long long> Settings::integer(const std::string& key, long long lo,
                                           long long hi) const {
  return only_value(key, integers(key, lo, hi));
}

std::vector<int> Settings::choices(const std::string& key,
                                   const std::vector<std::string>& words) const {
  if (!values_.contains(key)) return {};
  std::vector<int> indices;
  for (const std::string& word : split(values_.at(key), '/')) {
    const auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) {
      throw InputError(
          fmt::format("{} must be one of {}, not '{}'", key, fmt::join(words, ", "), word));
    }
    indices.push_back(static_cast<int>(found - words.begin()));
  }
  return indices;
}

std::optional<int> Settings::choice(const std::string& key,
                                    const std::vector<std::string>& words) const {
  return only_value(key, choices(key, words));
}

}  // namespace polytrig
