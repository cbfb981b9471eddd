// Reads text of the form HEAD,KEY=VALUE,..., such as "scattered,samples=4096,seed=7".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace polytrig {

class Settings {
 public:
  /// Letter case is ignored. Throws InputError for a key that is repeated or not among `keys`.
  Settings(std::string_view text, const std::vector<std::string>& keys);

  /// The text before the first comma, in lower case.
  static std::string head_of(std::string_view text);

  // The getters return nothing if the key is absent. They throw InputError, naming the key, for a
  // value of the wrong type or out of range.
  [[nodiscard]] std::optional<double> number(const std::string& key, double lo, double hi) const;
  [[nodiscard]] std::optional<long long> integer(const std::string& key, long long lo,
                                                 long long hi) const;
  /// The index of the value in `words`.
  [[nodiscard]] std::optional<int> choice(const std::string& key,
                                          const std::vector<std::string>& words) const;
  /// These read a list with slashes between its values, as in "warps=8/16".
  [[nodiscard]] std::vector<double> numbers(const std::string& key, double lo, double hi) const;
  [[nodiscard]] std::vector<long long> integers(const std::string& key, long long lo,
                                                long long hi) const;
  [[nodiscard]] std::vector<int> choices(const std::string& key,
                                         const std::vector<std::string>& words) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace polytrig
