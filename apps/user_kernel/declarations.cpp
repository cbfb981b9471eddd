#include "apps/user_kernel/declarations.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr std::size_t kMaxListedKernels = 12;

constexpr std::string_view kAttributeWords = "__attribute__ alignas __align__ decltype";
constexpr std::string_view kQualifierWords =
    "const volatile struct typename __restrict__ __restrict";
constexpr std::string_view kTypeWords = "bool char short int long signed unsigned float double";
/// A type that is written with one of these keeps it in its demangled name.
constexpr std::string_view kTellingWords =
    "* bool char short long unsigned float float2 float3 float4 double double2 double3";

/// The name that each part of a list such as `const float* x, int n = 4` declares. The parts of a
/// member's declaration share one type.
std::vector<std::string> declared_names(Tokens list, bool shares_type) {
  std::vector<std::string> names(1);
  bool has_type = false;
  bool in_value = false;
  int angles = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const std::string_view text = list[i].text;
    // The name is inside the parentheses of `float (*rows)[4]`.
    const bool holds_name = text == "(" && i + 1 < list.size() && list[i + 1].text == "*";
    if (is_among(text, "( [ {") && !holds_name) i = closing_bracket(list, i);
    if (!in_value) angles += text == "<" ? 1 : text == ">" ? -1 : 0;
    if (angles > 0) continue;
    in_value |= text == "=";
    if (text == ",") {
      names.emplace_back();
      has_type = shares_type;
      in_value = false;
    }
    if (in_value || !list[std::min(i, list.size() - 1)].is_name()) continue;
    if (is_among(text, kAttributeWords) || is_among(text, kQualifierWords)) continue;
    const bool is_scoped = i > 0 && list[i - 1].text == "::";
    names.back() = has_type && !is_scoped && !is_among(text, kTypeWords) ? text : "";
    has_type = true;
  }
  return names;
}

/// False for the list of another overload, as far as its built-in types and its stars tell.
bool may_declare(Tokens list, const std::vector<Parameter>& parameters) {
  std::size_t position = 0;
  int angles = 0;
  for (std::size_t i = 0; i < list.size() && position < parameters.size(); ++i) {
    const std::string_view text = list[i].text;
    if (text == "=") break;
    if (is_among(text, "( [ {")) i = closing_bracket(list, i);
    angles += text == "<" ? 1 : text == ">" ? -1 : 0;
    if (angles > 0) continue;
    if (text == ",") ++position;
    if (is_among(text, kTellingWords) &&
        std::ranges::count(tokenize(parameters[position].type), text, &Token::text) == 0) {
      return false;
    }
  }
  return true;
}

bool follows_global(Tokens code, std::size_t name) {
  for (std::size_t i = name; i-- > 0 && !is_among(code[i].text, "; { }");) {
    if (code[i].text == "global") return true;
  }
  return false;
}

std::vector<std::string> members_in(Tokens body) {
  std::vector<std::string> members;
  std::size_t start = 0;
  bool is_function = false;
  bool has_value = false;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const std::string_view text = body[i].text;
    has_value |= text == "=";
    is_function |= text == "operator" || (text == "(" && !has_value && i > 0 &&
                                          !is_among(body[i - 1].text, kAttributeWords));
    if (is_among(text, "( [ {")) i = closing_bracket(body, i);
    const bool ends_label = text == ":" && is_among(body[start].text, "public private protected");
    if (text != ";" && !ends_label && !(text == "{" && is_function)) continue;
    const Tokens statement = body.subspan(start, std::min(i, body.size()) - start);
    const bool is_data = std::ranges::none_of(statement, [](const Token& token) {
      return is_among(token.text, "static typedef using friend template");
    });
    // `enum Kind {...};` declares a type alone.
    const bool is_type = !statement.empty() && statement.back().text == "}" &&
                         is_among(statement[0].text, "enum struct class union");
    if (is_data && !is_function && !is_type) {
      for (const std::string& name : declared_names(statement, true)) {
        if (!name.empty()) members.push_back(name);
      }
    }
    start = i + 1;
    is_function = has_value = false;
  }
  return members;
}

/// Those of `: public geometry::Shape<T>, Named`.
std::vector<std::string_view> base_names(Tokens list) {
  std::vector<std::string_view> names;
  int angles = 0;
  for (const Token& token : list) {
    angles += token.text == "<" ? 1 : token.text == ">" ? -1 : 0;
    if (angles > 0) continue;
    if (is_among(token.text, ": ,")) names.emplace_back();
    if (token.is_name()) names.back() = token.text;
  }
  return names;
}

}  // namespace

std::string_view bare_name(std::string_view name) {
  name = name.substr(0, name.find_first_of("<("));
  return trim(name.substr(name.rfind(':') + 1));
}

std::string kernels_text(std::vector<std::string> symbols, const std::string& kernel) {
  std::vector<std::string> names = std::move(symbols);
  std::ranges::transform(names, names.begin(), kernel_name);
  std::erase_if(names, [](const std::string& name) { return name.starts_with("cub::"); });
  const auto is_other = [&](const std::string& name) {
    return bare_name(name) != bare_name(kernel);
  };
  if (!std::ranges::all_of(names, is_other)) std::erase_if(names, is_other);
  std::string text = names.empty() ? "" : "\nThe file has:";
  for (std::size_t i = 0; i < std::min(names.size(), kMaxListedKernels); ++i) {
    const std::string name = without_parameters(names[i]);
    // If the name that failed is right, a host function has it too.
    const bool is_overloaded =
        name == kernel || std::ranges::count(names, name, without_parameters) > 1;
    text += "\n  " + (is_overloaded ? names[i] : name);
  }
  return names.size() > kMaxListedKernels ? text + "\n  ..." : text;
}

std::vector<std::string> parameter_names(Tokens code, std::string_view kernel,
                                         const std::vector<Parameter>& parameters) {
  const std::size_t count = parameters.size();
  const std::string_view name = bare_name(kernel);
  std::vector<std::vector<std::string>> definitions;
  for (std::size_t i = 0; i + 1 < code.size(); ++i) {
    if (code[i].text != name || code[i + 1].text != "(" || !follows_global(code, i)) continue;
    const std::size_t close = closing_bracket(code, i + 1);
    if (close + 1 >= code.size() || code[close + 1].text == ";") continue;
    const Tokens list = code.subspan(i + 2, close - i - 2);
    const auto names = declared_names(list, false);
    if (names.size() == count && may_declare(list, parameters) &&
        std::ranges::count(definitions, names) == 0) {
      definitions.push_back(names);
    }
  }
  // Kernels of one name in two namespaces cannot be told apart here.
  return definitions.size() == 1 ? definitions[0] : std::vector<std::string>(count);
}

std::vector<std::string> member_names(Tokens code, std::string_view type) {
  const std::string_view name = bare_name(type);
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (!is_among(code[i].text, "struct class") || (i > 0 && code[i - 1].text == "enum")) continue;
    std::size_t open = i + 1;
    while (open < code.size() && (code[open].is_name() || code[open].text == "(")) {
      open = (code[open].text == "(" ? closing_bracket(code, open) : open) + 1;
    }
    const std::size_t colon = open;
    if (open < code.size() && code[open].text == ":") {
      while (open < code.size() && !is_among(code[open].text, "{ ;")) ++open;
    }
    if (open >= code.size() || code[open].text != "{") continue;
    const std::size_t close = closing_bracket(code, open);
    // The name follows the body in `typedef struct {...} Name`.
    if (close + 1 >= code.size() || (code[colon - 1].text != name && code[close + 1].text != name))
      continue;
    std::vector<std::string> members;
    for (const std::string_view base : base_names(code.subspan(colon, open - colon))) {
      const std::vector<std::string> inherited = member_names(code.first(i), base);
      if (inherited.empty()) return {};
      members.insert(members.end(), inherited.begin(), inherited.end());
    }
    for (const std::string& own : members_in(code.subspan(open + 1, close - open - 1)))
      members.push_back(own);
    return members;
  }
  return {};
}

}  // namespace polytrig::apps::user_kernel
