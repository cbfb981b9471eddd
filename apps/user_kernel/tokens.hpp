// Just enough of a C++ lexer to find calls and declarations in a user's file.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace polytrig::apps::user_kernel {

/// A name, a literal, `::`, `->` or one other character.
struct Token {
  std::string_view text;
  std::size_t offset = 0;
  int line = 1;
  int directive = 0;  ///< The line of the # that opens its directive; 0 outside any.
  bool in_macro = false;

  [[nodiscard]] bool is_name() const;
  [[nodiscard]] std::size_t end() const { return offset + text.size(); }
};

using Tokens = std::span<const Token>;

/// Comments are dropped. The tokens point into `source`.
std::vector<Token> tokenize(std::string_view source);

/// The index of the bracket that closes the (, [ or { at `open`, or the number of tokens.
std::size_t closing_bracket(Tokens tokens, std::size_t open);

}  // namespace polytrig::apps::user_kernel
