#include "experiments/entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "polytrig/expression.hpp"
#include "support/text.hpp"

namespace polytrig::experiments {

void Entry::refuse(std::string_view reason) const {
  throw InputError(fmt::format("{}: {}{}{}", place, key, key.empty() ? "" : ": ", reason));
}

const std::string& Entry::text() const {
  if (kind != Kind::scalar) {
    refuse(fmt::format("expected one value, not a {}", kind == Kind::list ? "list" : "table"));
  }
  if (trim(scalar).empty()) refuse("the value is empty");
  if (scalar.find('\0') != std::string::npos) refuse("the value holds a null character");
  return scalar;
}

std::string Entry::word() const { return lower_case(trim(text())); }

std::string Entry::choice(const std::vector<std::string>& words) const {
  if (std::ranges::count(words, word()) == 0) {
    refuse(fmt::format("'{}' is not one of {}", text(), fmt::join(words, ", ")));
  }
  return word();
}

bool Entry::flag() const {
  const std::string said = word();
  if (said == "true" || said == "yes" || said == "on" || said == "1") return true;
  if (said == "false" || said == "no" || said == "off" || said == "0") return false;
  refuse(fmt::format("expected true or false, not '{}'", text()));
}

double Entry::number(double lo, double hi) const {
  const std::string said = word();
  double value = 0;
  try {
    value = evaluate_constant(said);
  } catch (const InputError&) {
    refuse(fmt::format("expected a number, not '{}'", text()));
  }
  if (!(value >= lo && value <= hi)) refuse(fmt::format("{} is not from {} to {}", said, lo, hi));
  return value;
}

long long Entry::integer(long long lo, long long hi) const {
  const double value = number(static_cast<double>(lo), static_cast<double>(hi));
  if (value != std::trunc(value)) refuse(fmt::format("{} is not a whole number", text()));
  return static_cast<long long>(value);
}

std::vector<Entry> Entry::items() const {
  return kind == Kind::list ? children : std::vector{*this};
}

void Entry::allow_only(const std::vector<std::string>& keys) const {
  if (kind != Kind::table) refuse(fmt::format("expected a table of {}", fmt::join(keys, ", ")));
  for (const Entry& child : children) {
    const auto is_child = [&](const std::string& name) { return find(name) == &child; };
    if (find(child.key) != &child) child.refuse("the key is given twice");
    if (std::ranges::none_of(keys, is_child)) {
      throw InputError(fmt::format("{}: unknown key '{}'; the nearest is '{}'", child.place,
                                   child.key, nearest_word(child.key, keys)));
    }
  }
}

const Entry* Entry::find(std::string_view name) const {
  for (const Entry& child : children) {
    if (kind == Kind::table && plain_key(child.key) == plain_key(name)) return &child;
  }
  return nullptr;
}

const Entry& Entry::at(std::string_view name) const {
  const Entry* found = find(name);
  if (found == nullptr) refuse(fmt::format("the key '{}' is missing", name));
  return *found;
}

std::vector<Entry> Entry::items_of(std::string_view name) const {
  const Entry* found = find(name);
  return found == nullptr ? std::vector<Entry>() : found->items();
}

bool Entry::is_set(std::string_view name) const { return find(name) != nullptr && at(name).flag(); }

std::string Entry::canonical_text() const {
  if (kind == Kind::scalar) return fmt::format("{}:{}", scalar.size(), scalar);
  if (kind == Kind::list && children.size() == 1) return children[0].canonical_text();
  std::vector<std::string> parts;
  parts.reserve(children.size());
  for (const Entry& child : children)
    parts.push_back(plain_key(child.key) + child.canonical_text());
  if (kind == Kind::table) std::ranges::sort(parts);
  return fmt::format("[{}]", fmt::join(parts, ","));
}

}  // namespace polytrig::experiments
