// How the values of an enumeration are spelled by users and in files. An enumeration takes part by
// having a function `spellings(Enum)` in its namespace, with its words in the enumerators' order.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace polytrig {

/// The position of `word`, in any letter case. Throws InputError, calling the choice `what`.
int position_of_spelling(std::string_view word, std::span<const char* const> words,
                         std::string_view what);

template <class Choice>
Choice parse_choice(std::string_view word, std::string_view what) {
  return static_cast<Choice>(position_of_spelling(word, spellings(Choice{}), what));
}

template <class Choice>
std::string_view spelling_of(Choice choice) {
  return spellings(choice).at(static_cast<std::size_t>(choice));
}

/// All the words, as "rn|rz|ru|rd".
template <class Choice>
std::string choices() {
  std::string text;
  for (const char* word : spellings(Choice{})) text.append(text.empty() ? "" : "|").append(word);
  return text;
}

}  // namespace polytrig
