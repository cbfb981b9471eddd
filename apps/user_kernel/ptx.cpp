#include "apps/user_kernel/ptx.hpp"

#include <algorithm>

#include "apps/user_kernel/tokens.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

/// These are mentioned like symbols.
constexpr const char* kRowOfBlock = "%ctaid.y";
constexpr const char* kDynamicShared = ".extern .shared";

/// In `.visible .func (.param .b32 result) NAME(`, the first name outside parentheses that follows
/// no dot.
std::string_view defined_symbol(Tokens line) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (line[i].text == "(") {
      i = closing_bracket(line, i);
    } else if (line[i].is_name() && line[i - 1].text != ".") {
      return line[i].text;
    }
  }
  return "";
}

}  // namespace

std::set<std::string> PtxSymbols::reached_from(const std::string& symbol) const {
  std::set<std::string> reached = {symbol};
  for (std::vector<std::string> open = {symbol}; !open.empty();) {
    const std::set<std::string>& names = mentions.at(open.back());
    open.pop_back();
    for (const std::string& name : names) {
      if (mentions.contains(name) && reached.insert(name).second) open.push_back(name);
    }
  }
  return reached;
}

PtxSymbols read_ptx_symbols(std::string_view ptx) {
  PtxSymbols symbols;
  std::string current;
  for (std::size_t start = 0; start < ptx.size();) {
    const std::string_view text = ptx.substr(start, ptx.find('\n', start) - start);
    start += text.size() + 1;
    const std::vector<Token> line = tokenize(text);
    const auto defines = [&](std::string_view kinds) {
      return text.starts_with('.') && std::ranges::any_of(line, [&](const Token& token) {
               return is_among(token.text, kinds);
             });
    };
    if (defines("entry func global const")) {
      current = defined_symbol(line);
      const bool is_new = symbols.mentions.try_emplace(current).second;
      if (is_new && !defines("func")) {
        (defines("entry") ? symbols.kernels : symbols.variables).push_back(current);
      }
    }
    if (defines("extern") && defines("func")) symbols.undefined.insert(current);
    if (defines("extern") && defines("shared")) {
      current = defined_symbol(line);
      symbols.mentions[current].insert(kDynamicShared);
    }
    if (text.find(kRowOfBlock) != std::string_view::npos)
      symbols.mentions[current].insert(kRowOfBlock);
    for (std::size_t i = 1; i < line.size(); ++i) {
      const bool is_symbol = line[i].is_name() && !is_among(line[i - 1].text, ". %");
      if (is_symbol) symbols.mentions[current].emplace(line[i].text);
    }
    // The target of a call has a line of its own.
    if (!line.empty() && line.size() <= 2) symbols.mentions[current].emplace(line[0].text);
  }
  return symbols;
}

LaunchNeeds launch_needs(std::string_view ptx, const PtxSymbols& symbols,
                         const std::string& kernel) {
  LaunchNeeds needs;
  for (const std::string& symbol : symbols.reached_from(kernel)) {
    needs.has_rows |= symbols.mentions.at(symbol).contains(kRowOfBlock);
    needs.has_dynamic_shared_memory |= symbols.mentions.at(symbol).contains(kDynamicShared);
  }
  const std::string_view entry = ptx.substr(ptx.find(".entry " + kernel + '('));
  const std::vector<Token> head = tokenize(entry.substr(0, entry.find('{')));
  const auto bound = std::ranges::find(head, "maxntid", &Token::text);
  if (head.end() - bound > 1) needs.max_threads = std::stoi(std::string(bound[1].text));
  return needs;
}

}  // namespace polytrig::apps::user_kernel
