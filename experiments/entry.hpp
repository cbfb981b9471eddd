// A config as a tree whose every value knows its line. It is read as people type it: a key in any
// letter case and with - or _, a number with or without quotes, one value in place of a list.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "polytrig/error.hpp"

namespace polytrig::experiments {

/// What reads a value throws InputError, naming the place and the key, if it is of another kind.
struct Entry {
  enum class Kind { scalar, list, table };

  Kind kind = Kind::scalar;
  std::string key;    ///< As typed. The items of a list have the list's.
  std::string place;  ///< "FILE:LINE"
  std::string scalar;
  std::vector<Entry> children;

  [[noreturn]] void refuse(std::string_view reason) const;

  /// What `action` returns. An InputError of its own is given this entry's place.
  template <class Action>
  auto blame(const Action& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  [[nodiscard]] const std::string& text() const;
  /// Trimmed and in lower case.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] std::string choice(const std::vector<std::string>& words) const;
  [[nodiscard]] bool flag() const;
  /// These take constant expressions too, such as "2^20" and "-pi".
  [[nodiscard]] double number(double lo, double hi) const;
  [[nodiscard]] long long integer(long long lo, long long hi) const;

  /// A list's items, or else this entry alone.
  [[nodiscard]] std::vector<Entry> items() const;

  /// Refuses anything but a table with some of these keys, and names the nearest valid one.
  void allow_only(const std::vector<std::string>& keys) const;
  /// Null if the table has no such key.
  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] const Entry& at(std::string_view name) const;

  /// The items of a key that may be absent.
  [[nodiscard]] std::vector<Entry> items_of(std::string_view name) const;
  /// False if the key is absent.
  [[nodiscard]] bool is_set(std::string_view name) const;

  /// The same for the same content, wherever it stands.
  [[nodiscard]] std::string canonical_text() const;
};

/// `file` is for messages. Throws InputError, naming the line.
Entry parse_toml(std::string_view text, const std::string& file);

}  // namespace polytrig::experiments
