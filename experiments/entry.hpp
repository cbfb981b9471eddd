// A parsed config: a tree in which every value knows its line. Reading is lenient: a key may have
// any letter case and - or _, a number may be in quotes, and one value may stand for a list.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "polytrig/error.hpp"

namespace polytrig::experiments {

/// One value of the config. Its getters throw InputError, naming the line and the key, if it is not
/// of the kind that they read.
struct Entry {
  enum class Kind { scalar, list, table };

  Kind kind = Kind::scalar;
  std::string key;    ///< As typed. A list's items have the key of the list.
  std::string place;  ///< "FILE:LINE"
  std::string scalar;
  std::vector<Entry> children;

  [[noreturn]] void refuse(std::string_view reason) const;

  /// Calls `action`. If that throws InputError, this entry's line and key are added to the message.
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

  /// Throws unless this is a table whose keys are all among `keys`. The message suggests the
  /// nearest valid key.
  void allow_only(const std::vector<std::string>& keys) const;
  /// Null if the table has no such key.
  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] const Entry& at(std::string_view name) const;

  /// The items under this key, or none if it is absent.
  [[nodiscard]] std::vector<Entry> items_of(std::string_view name) const;
  /// Whether the key is present and true.
  [[nodiscard]] bool is_set(std::string_view name) const;

  /// Text for hashing, which depends on the content but not on line numbers or the order of keys.
  [[nodiscard]] std::string canonical_text() const;
};

/// `file` is for messages. Throws InputError, naming the line.
Entry parse_toml(std::string_view text, const std::string& file);

}  // namespace polytrig::experiments
