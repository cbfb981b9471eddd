// Splits an expression into numbers, names and operators.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace polytrig::remez {

struct Token {
  enum class Kind { number, name, sign, end };
  Kind kind;
  std::string text;    ///< In lower-case ASCII and in its usual spelling.
  std::size_t offset;  ///< In bytes.
};

/// The last token is of Kind::end. Throws InputError.
std::vector<Token> tokenize(std::string_view text);

/// Throws an InputError that quotes the text around `offset` and points at it.
[[noreturn]] void refuse_syntax(std::string_view text, std::size_t offset, std::string_view reason);

}  // namespace polytrig::remez
