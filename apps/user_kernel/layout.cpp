#include "apps/user_kernel/layout.hpp"

#include <fmt/format.h>

#include <map>

#include "apps/user_kernel/declarations.hpp"
#include "apps/user_kernel/nvcc.hpp"
#include "polytrig/error.hpp"

namespace polytrig::apps::user_kernel {
namespace {

/// Structs within structs are followed this far.
constexpr int kMaxStructDepth = 4;

/// Each question is a compilation, so each type is asked about once.
class Layouts {
 public:
  Layouts(const Description& description, Tokens code, int architecture)
      : description_(description), code_(code), architecture_(architecture) {}

  void complete(Parameter& parameter, int depth = 0) {
    const std::string type = parameter.base_type();
    if (parameter.element() != nullptr || type == "void" || depth == kMaxStructDepth) return;
    // A struct that points to its own kind finds an empty entry.
    const auto [entry, is_new] = known_.try_emplace(type);
    if (is_new) entry->second = layout_of(type, depth);
    parameter.item_bytes = entry->second.item_bytes;
    parameter.members = entry->second.members;
    parameter.is_enumeration = entry->second.is_enumeration;
  }

 private:
  Parameter layout_of(const std::string& type, int depth) {
    std::vector<std::string> names = member_names(code_, type);
    std::vector<Parameter> answers = ask(type, names);
    if (answers.empty() && !names.empty()) {
      // With private members or bit fields, the struct can only be given as plain numbers.
      names.clear();
      answers = ask(type, names);
    }
    if (answers.empty()) return {};
    Parameter layout{.item_bytes = answers[0].bytes - 1, .is_enumeration = answers[1].bytes == 2};
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (answers[2 * i + 2].bytes == 0) continue;  // As `float tail[0]` has.
      Parameter& member = layout.members.emplace_back(answers[2 * i + 2]);
      member.name = names[i];
      member.offset = answers[2 * i + 3].bytes - 1;
      complete(member, depth + 1);
    }
    return layout;
  }

  /// The size, whether it is an enumeration, and each member's type and offset. Nothing if the
  /// compiler will not tell.
  [[nodiscard]] std::vector<Parameter> ask(const std::string& type,
                                           const std::vector<std::string>& names) const {
    const auto number = [](const std::string& expression) {
      return fmt::format("polytrig_bytes<{} + 1>{{}}", expression);
    };
    std::vector<std::string> expressions = {number("sizeof(" + type + ')'),
                                            number("__is_enum(" + type + ')')};
    for (const std::string& name : names) {
      expressions.push_back(fmt::format("polytrig_any<{} >().{}", type, name));
      expressions.push_back(number(fmt::format("__builtin_offsetof({}, {})", type, name)));
    }
    try {
      return types_of(description_, expressions, architecture_);
    } catch (const InputError&) {
      return {};
    }
  }

  const Description& description_;
  Tokens code_;
  int architecture_;
  std::map<std::string, Parameter> known_;
};

}  // namespace

void find_layouts(std::vector<Parameter>& parameters, const Description& description, Tokens code,
                  int architecture) {
  Layouts layouts(description, code, architecture);
  for (Parameter& parameter : parameters) layouts.complete(parameter);
}

}  // namespace polytrig::apps::user_kernel
