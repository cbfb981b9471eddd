#include "apps/user_kernel/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 128;
}

std::size_t length_through(std::string_view text, std::string_view closing, std::size_t from) {
  const std::size_t found = text.find(closing, from);
  return found == std::string_view::npos ? text.size() : found + closing.size();
}

/// Of the line break that opens `text`, or 0. For the compiler, a return alone is one too.
std::size_t break_length(std::string_view text) {
  return text.starts_with("\r\n") ? 2 : text.starts_with('\r') || text.starts_with('\n') ? 1 : 0;
}

int count_breaks(std::string_view text) {
  int count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) count += break_length(text.substr(i)) == 1 ? 1 : 0;
  return count;
}

/// Of the backslash and line break that open `text`, or 0.
std::size_t splice_length(std::string_view text) {
  const std::size_t length = text.starts_with('\\') ? break_length(text.substr(1)) : 0;
  return length > 0 ? length + 1 : 0;
}

/// Of the space, comment or spliced line break that opens `text`, or 0.
std::size_t gap_length(std::string_view text) {
  if (const std::size_t length = break_length(text); length > 0) return length;
  if (std::isspace(static_cast<unsigned char>(text[0])) != 0) return 1;
  if (text.starts_with(kByteOrderMark)) return kByteOrderMark.size();
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (!text.starts_with("//")) return splice_length(text);
  std::size_t end = 2;
  while (end < text.size() && break_length(text.substr(end)) == 0) {
    end += std::max<std::size_t>(splice_length(text.substr(end)), 1);
  }
  return end;
}

/// A quote that is not closed, as in `#error don't`, ends with its line.
std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0]) {
    if (break_length(text.substr(end)) > 0) return end;
    end += text[end] == '\\' ? std::max<std::size_t>(splice_length(text.substr(end)), 2) : 1;
  }
  return std::min(end + 1, text.size());
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  if (text.starts_with("::") || text.starts_with("->")) return 2;
  if (!is_name_character(text[0])) return 1;
  const bool is_number = is_digit(text[0]);
  const auto goes_on = [&](char c) {
    return is_name_character(c) || (is_number && (c == '.' || c == '\''));
  };
  const std::size_t end = std::ranges::find_if_not(text, goes_on) - text.begin();
  if (!text.substr(end).starts_with('"') || !is_among(text.substr(0, end), "R LR uR UR u8R")) {
    return end;
  }
  const std::string_view delimiter = text.substr(end + 1, text.find('(', end) - end - 1);
  return length_through(text, ')' + std::string(delimiter) + '"', end);
}

}  // namespace

bool Token::is_name() const {
  return is_name_character(text.front()) && !is_digit(text.front()) && text.back() != '"';
}

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  Token next;
  while (next.offset < source.size()) {
    const std::string_view rest = source.substr(next.offset);
    const std::size_t gap = gap_length(rest);
    next.text = rest.substr(0, gap > 0 ? gap : token_length(rest));
    if (break_length(next.text) > 0) {
      next.directive = 0;
      next.in_macro = false;
    } else if (gap == 0) {
      if (next.text == "#" && next.directive == 0) next.directive = next.line;
      next.in_macro |= next.text == "define" && !tokens.empty() && tokens.back().text == "#";
      tokens.push_back(next);
    }
    next.offset = next.end();
    next.line += count_breaks(next.text);
  }
  return tokens;
}

std::size_t closing_bracket(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    const char first = tokens[i].text[0];
    if (first == '(' || first == '[' || first == '{') ++depth;
    if ((first == ')' || first == ']' || first == '}') && --depth == 0) return i;
  }
  return tokens.size();
}

}  // namespace polytrig::apps::user_kernel
