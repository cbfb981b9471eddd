// How choices are spelled on the command line and in a header's contract.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "kernels/families/reduction.hpp"
#include "polytrig/generate.hpp"

namespace polytrig::kernels {

/// In the order of the enumerators.
constexpr auto spellings(Unit) { return std::array{"radians", "turns", "half-turns", "degrees"}; }
constexpr auto spellings(Type) { return std::array{"f16x2", "f32", "f64"}; }
constexpr auto spellings(Rounding) { return std::array{"rn", "rz", "ru", "rd"}; }
constexpr auto spellings(CodeTarget) { return std::array{"portable", "cuda"}; }
constexpr auto spellings(Period) { return std::array{"none", "full", "half", "quarter"}; }

template <class Choice>
std::string_view spelling_of(Choice choice) {
  return spellings(choice).at(static_cast<std::size_t>(choice));
}

/// The position of `word`, in any letter case. Throws InputError, calling the choice `what`.
int position_of_spelling(std::string_view word, std::span<const char* const> words,
                         std::string_view what);

template <class Choice>
Choice parse_choice(std::string_view word, std::string_view what) {
  return static_cast<Choice>(position_of_spelling(word, spellings(Choice{}), what));
}

}  // namespace polytrig::kernels
