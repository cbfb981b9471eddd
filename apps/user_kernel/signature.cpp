#include "apps/user_kernel/signature.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <stdexcept>

#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

/// The short spellings are those of CUDA's vector types, without their length.
const std::map<std::string, std::string_view> kElementsOfTypes = {
    {"float", "f32"},      {"double", "f64"},         {"__half", "f16"},
    {"bool", "bool"},      {"__nv_bfloat16", "bf16"}, {"char", "i8"},
    {"signed char", "i8"}, {"unsigned char", "u8"},   {"uchar", "u8"},
    {"short", "i16"},      {"unsigned short", "u16"}, {"ushort", "u16"},
    {"int", "i32"},        {"unsigned int", "u32"},   {"uint", "u32"},
    {"dim", "u32"},        {"long", "i64"},           {"unsigned long", "u64"},
    {"ulong", "u64"},      {"long long", "i64"},      {"unsigned long long", "u64"},
    {"longlong", "i64"},   {"ulonglong", "u64"}};

std::string without_suffixes(std::string text, std::initializer_list<std::string_view> suffixes) {
  for (const std::string_view suffix : suffixes) {
    if (text.ends_with(suffix)) text.resize(text.size() - suffix.size());
  }
  return text;
}

}  // namespace

std::string Parameter::base_type() const {
  std::string base = type;
  while (base.ends_with(']')) base.resize(base.rfind('['));
  base = trim(base.substr(0, base.size() - (is_pointer() ? 1 : 0)));
  return without_suffixes(base, {" volatile", " const"});
}

const numpy::Element* Parameter::element() const {
  if (is_enumeration) return &numpy::element_named("i" + std::to_string(8 * item_bytes));
  std::string base = without_suffixes(base_type(), {"_16a", "_32a"});
  if (base.ends_with("::complex<float>")) base = "float";
  if (base.ends_with("::complex<double>")) base = "double";
  if (base.back() >= '1' && base.back() <= '4') base.pop_back();
  const auto found = kElementsOfTypes.find(base);
  return found == kElementsOfTypes.end() ? nullptr : &numpy::element_named(found->second);
}

const numpy::Element* Parameter::common_element() const {
  if (members.empty()) return element();
  const numpy::Element* first = members[0].common_element();
  const auto agrees = [&](const Parameter& member) {
    return !member.is_pointer() && member.common_element() == first;
  };
  return std::ranges::all_of(members, agrees) ? first : nullptr;
}

bool Parameter::holds_pointers() const {
  return std::ranges::any_of(members, [](const Parameter& member) {
    return member.is_pointer() || member.holds_pointers();
  });
}

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = text ? text.get() : symbol;
  // nvcc puts what is private to a file in a namespace of its own.
  for (const std::string_view scope : {"_INTERNAL_", "(anonymous namespace)"}) {
    for (std::size_t at = name.find(scope); at != std::string::npos; at = name.find(scope, at)) {
      const std::size_t end = name.find("::", at);
      if (end == std::string::npos) break;
      name.erase(at, end + 2 - at);
    }
  }
  return name;
}

std::string kernel_name(const std::string& symbol) {
  const std::string name = demangled(symbol);
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string without_parameters(const std::string& kernel) {
  int depth = 0;
  for (std::size_t i = kernel.size(); kernel.ends_with(')') && i-- > 1;) {
    depth += kernel[i] == ')' ? 1 : kernel[i] == '(' ? -1 : 0;
    if (depth == 0) return std::string(trim(kernel.substr(0, i)));
  }
  return kernel;
}

std::vector<std::string> template_arguments(std::string_view name) {
  std::vector<std::string> arguments;
  int depth = 0;
  std::size_t start = name.find('<') + 1;
  for (std::size_t i = start; i < name.size() && depth >= 0; ++i) {
    if (name[i] == '<' || name[i] == '(') ++depth;
    if (name[i] == '>' || name[i] == ')') --depth;
    if (depth >= 0 && (depth > 0 || name[i] != ',')) continue;
    const std::string_view argument = trim(name.substr(start, i - start));
    if (!argument.empty()) arguments.emplace_back(argument);
    start = i + 1;
  }
  return arguments;
}

std::vector<Parameter> parse_signature(const std::string& symbol) {
  const std::string text = demangled(symbol);
  if (text == symbol) throw std::runtime_error("cannot read the kernel's signature " + symbol);
  std::vector<Parameter> parameters;
  for (const std::string& parameter : template_arguments(text)) {
    const std::vector<std::string> parts = template_arguments(parameter);
    std::string type = without_suffixes(parts.at(0), {" restrict"});
    if (type.ends_with("* const")) type = without_suffixes(type, {" const"});
    // A pointer to rows, "float (*) [4]", is taken as one to their numbers.
    if (const std::size_t rows = type.find(" (*) [");
        rows != std::string::npos && type.ends_with(']')) {
      type = type.substr(0, rows) + '*';
    }
    parameters.push_back({type, std::stoul(parts.at(1))});
  }
  return parameters;
}

}  // namespace polytrig::apps::user_kernel
