#include "remez/expression/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "polytrig/error.hpp"

namespace polytrig::remez {
namespace {

/// What text pasted from a paper or a web page has in place of ASCII.
constexpr auto kTypeset =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"−", "-"},
                                                                  {"–", "-"},
                                                                  {"×", "*"},
                                                                  {"·", "*"},
                                                                  {"⋅", "*"},
                                                                  {"÷", "/"},
                                                                  {"π", "pi"},
                                                                  {"Π", "pi"},
                                                                  {"²", "^2"},
                                                                  {"³", "^3"},
                                                                  {"**", "^"},
                                                                  {"\u00a0", " "},
                                                                  {"\u2009", " "},
                                                                  {"\u202f", " "},
                                                                  {"\ufeff", " "}});

/// What code pasted from C or C++ has that means nothing in exact arithmetic.
constexpr auto kIgnoredWords =
    std::to_array<std::string_view>({"cuda::", "std::", "numbers::", "::", "(float)", "(double)",
                                     "static_cast<float>", "static_cast<double>"});

/// These follow a name, as in std::numbers::pi_v<float>.
constexpr auto kTemplateSuffixes = std::to_array<std::string_view>({"_v<float>", "_v<double>"});

/// Lower-case ASCII text, with the offset in the user's text of each character and of the end.
struct PlainText {
  std::string text;
  std::vector<std::size_t> offsets;
};

PlainText to_plain(std::string_view text) {
  PlainText plain;
  for (std::size_t at = 0; at < text.size();) {
    const auto typeset = std::ranges::find_if(
        kTypeset, [&](const auto& pair) { return text.substr(at).starts_with(pair.first); });
    const bool found = typeset != kTypeset.end();
    for (const char c : found ? typeset->second : text.substr(at, 1)) {
      plain.text += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
      plain.offsets.push_back(at);
    }
    at += found ? typeset->first.size() : 1;
  }
  plain.offsets.push_back(text.size());
  return plain;
}

std::size_t skip_any(std::string_view text, std::size_t at, std::string_view characters) {
  return std::min(text.find_first_not_of(characters, at), text.size());
}

/// The length of the number that starts the text, or 0.
std::size_t number_length(std::string_view text) {
  constexpr std::string_view kDecimal = "0123456789";
  const bool hex = text.starts_with("0x");
  const std::string_view digits = hex ? "0123456789abcdef" : kDecimal;
  const std::size_t start = hex ? 2 : 0;
  std::size_t end = skip_any(text, start, digits);
  const bool point = text.substr(end).starts_with('.');
  if (point) end = skip_any(text, end + 1, digits);
  if (end == start + (point ? 1 : 0)) return 0;
  if (!text.substr(end).starts_with(hex ? 'p' : 'e')) return end;

  std::size_t exponent = end + 1;
  if (text.substr(exponent).starts_with('-') || text.substr(exponent).starts_with('+')) ++exponent;
  const std::size_t exponent_end = skip_any(text, exponent, kDecimal);
  return exponent_end > exponent ? exponent_end : end;
}

constexpr std::string_view kNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_";

/// The f of 0.5f, or the L of 0.5L, but not the l of 2log(x).
bool starts_with_type_suffix(std::string_view text) {
  return (text.starts_with('f') || text.starts_with('l')) &&
         skip_any(text, 0, kNameCharacters) == 1;
}

/// The length of the name that starts the text, and of the template suffix after it, if any.
std::pair<std::size_t, std::size_t> name_and_suffix_lengths(std::string_view text) {
  const std::size_t end = skip_any(text, 0, kNameCharacters);
  for (const std::string_view suffix : kTemplateSuffixes) {
    if (end > 2 && text.substr(end - 2).starts_with(suffix)) return {end - 2, suffix.size()};
  }
  return {end, 0};
}

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const PlainText plain = to_plain(text);
  std::vector<Token> tokens;
  for (std::size_t at = skip_any(plain.text, 0, kBlanks); at < plain.text.size();) {
    const std::string_view rest = std::string_view(plain.text).substr(at);
    const auto ignored = std::ranges::find_if(
        kIgnoredWords, [&](std::string_view word) { return rest.starts_with(word); });
    if (ignored != kIgnoredWords.end()) {
      at = skip_any(plain.text, at + ignored->size(), kBlanks);
      continue;
    }
    Token::Kind kind = Token::Kind::number;
    std::size_t length = number_length(rest), suffix = 0;
    if ((rest[0] >= 'a' && rest[0] <= 'z') || rest[0] == '_') {
      kind = Token::Kind::name;
      std::tie(length, suffix) = name_and_suffix_lengths(rest);
    } else if (std::string_view("+-*/^(),").find(rest[0]) != std::string_view::npos) {
      kind = Token::Kind::sign;
      length = 1;
    } else if (length == 0) {
      const bool compares = std::string_view("<>?").find(rest[0]) != std::string_view::npos;
      refuse_syntax(text, plain.offsets[at],
                    rest.starts_with("0x") ? "expected hex digits"
                    : compares ? "join pieces with min, max or abs in place of the condition"
                               : "unexpected character");
    }
    tokens.push_back({kind, std::string(rest.substr(0, length)), plain.offsets[at]});
    if (kind == Token::Kind::number && starts_with_type_suffix(rest.substr(length))) suffix = 1;
    at = skip_any(plain.text, at + length + suffix, kBlanks);
  }
  tokens.push_back({Token::Kind::end, "", text.size()});
  return tokens;
}

void refuse_syntax(std::string_view text, std::size_t offset, std::string_view reason) {
  constexpr std::size_t kContextBytes = 40;
  std::size_t first = offset - std::min(offset, kContextBytes);
  std::size_t last = std::min(text.size(), offset + kContextBytes);
  while (first < offset && !starts_character(text[first])) ++first;
  while (last > offset && last < text.size() && !starts_character(text[last])) --last;

  std::string excerpt(text.substr(first, last - first));
  std::ranges::replace_if(
      excerpt, [](unsigned char c) { return c < ' '; }, ' ');
  const auto characters_from = [&](std::size_t from) {
    return std::ranges::count_if(text.substr(from, offset - from), starts_character);
  };
  throw InputError(fmt::format("{} at column {}\n  {}\n  {}^", reason, characters_from(0) + 1,
                               excerpt, std::string(characters_from(first), ' ')));
}

}  // namespace polytrig::remez
