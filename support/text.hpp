// Small helpers for words that people type.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace polytrig {

/// What Windows programs put at the start of a UTF-8 file.
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// ASCII letters in lower case; other bytes are kept.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// Trimmed, in lower case and with _ for -. Keys and choices are compared in this form.
std::string plain_key(std::string_view word);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

/// Whether `word` is one of the words of `list`, which has spaces between them.
bool is_among(std::string_view word, std::string_view list);

/// The integer that is the whole of `text`, if it is one.
std::optional<long long> parse_integer(std::string_view text);

/// The candidate with the smallest edit distance to `word`, for "did you mean" messages.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

/// Rows in columns; the first row is the heading. The first `text_columns` are set to the left and
/// the others to the right. A column without any value is left out.
std::string table_text(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns);

}  // namespace polytrig
