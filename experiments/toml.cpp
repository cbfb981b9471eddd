// The only file that sees toml++.
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 16
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>

#include "experiments/entry.hpp"
#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

/// toml++ limits how deeply values nest, but not keys, and recurses once for each part of a key.
constexpr int kMaxKeyParts = 16;

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

/// The length of the string, comment, bare word or character that opens `text`.
std::size_t toml_token_length(std::string_view text) {
  if (text[0] == '#') return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with(kNoBreakSpace) || text.starts_with("\r\n")) return 2;
  for (const std::string_view quote : {R"(""")", "'''", "\"", "'"}) {
    if (!text.starts_with(quote)) continue;
    std::size_t end = quote.size();
    while (end < text.size() && !text.substr(end).starts_with(quote)) {
      end += quote[0] == '"' && text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + quote.size(), text.size());
  }
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  return std::max<std::size_t>(std::ranges::find_if_not(text, is_letter) - text.begin(), 1);
}

/// Repairs what TOML forbids although its meaning is plain: Python's True, a spreadsheet's FALSE,
/// the no-break spaces of text copied from a web page, and lines that end in a lone carriage
/// return.
std::string strict_token(std::string_view token) {
  if (token == kNoBreakSpace) return " ";
  if (token == "\r") return "\n";
  const std::string lower = lower_case(token);
  return lower == "true" || lower == "false" ? lower : std::string(token);
}

std::string strict_toml(std::string_view text, const std::string& file) {
  std::string strict;
  int key_parts = 1;
  while (!text.empty()) {
    const std::size_t length = toml_token_length(text);
    const std::string token = strict_token(text.substr(0, length));
    if (token == "," || token == "=" || token.ends_with('\n')) key_parts = 1;
    if (token == "." && ++key_parts > kMaxKeyParts) {
      throw InputError(fmt::format("{}:{}: a key may have at most {} parts between dots", file,
                                   std::ranges::count(strict, '\n') + 1, kMaxKeyParts));
    }
    strict += token;
    text.remove_prefix(length);
  }
  return strict;
}

Entry entry_of(const toml::node& node, const std::string& key, const std::string& file) {
  Entry entry{.key = key, .place = fmt::format("{}:{}", file, node.source().begin.line)};
  if (const toml::table* table = node.as_table()) {
    entry.kind = Entry::Kind::table;
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [name, value] : *table) members.emplace_back(&name, &value);
    std::ranges::sort(members, [](const auto& a, const auto& b) {
      return a.first->source().begin < b.first->source().begin;
    });
    for (const auto& [name, value] : members) {
      entry.children.push_back(entry_of(*value, std::string(name->str()), file));
    }
  } else if (const toml::array* array = node.as_array()) {
    entry.kind = Entry::Kind::list;
    for (const toml::node& item : *array) entry.children.push_back(entry_of(item, key, file));
  } else if (const auto* text = node.as_string()) {
    entry.scalar = text->get();
  } else if (const auto* integer = node.as_integer()) {
    entry.scalar = std::to_string(integer->get());
  } else if (const auto* number = node.as_floating_point()) {
    entry.scalar = fmt::format("{}", number->get());
  } else if (const auto* flag = node.as_boolean()) {
    entry.scalar = flag->get() ? "true" : "false";
  } else {
    entry.refuse("no key takes a date or a time; put text in quotes");
  }
  return entry;
}

}  // namespace

Entry parse_toml(std::string_view text, const std::string& file) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format("{} is UTF-16 or no text at all; save it as UTF-8", file));
  }
  const std::string strict = strict_toml(text, file);
  try {
    return entry_of(toml::parse(strict), "", file);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    const std::vector<std::string> lines = split(strict, '\n');
    throw InputError(fmt::format("{}:{}: this is not valid TOML: {}\n  {:.200}", file, line,
                                 error.description(),
                                 line - 1 < lines.size() ? lines[line - 1] : ""));
  }
}

}  // namespace polytrig::experiments
