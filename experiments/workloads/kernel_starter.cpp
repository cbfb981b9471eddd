#include "experiments/workloads/kernel_starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/user_kernel/flags.hpp"
#include "apps/user_kernel/report.hpp"
#include "experiments/json.hpp"
#include "polytrig/error.hpp"

namespace polytrig::experiments {
namespace {

using apps::user_kernel::Parameter;

/// The launch has a thread for each item of each array.
constexpr int kStarterSide = 1024;
constexpr int kStarterItems = kStarterSide * kStarterSide;
constexpr int kStarterBlock = 256;

constexpr const char* kStarterText =
    R"(# The launch, the sizes and the values are guesses. Set them as your program does, best from .npy
# files: the advice holds for the arguments that the calls see.
workload = "kernel"
max_rel_l2 = 1e-4  # The relative L2 error that each output may have.

[kernel]
file = {file}
name = {kernel}
{flags}
grid = {grid}
block = {block}
{arguments}{globals})";

/// JSON's strings are also TOML's.
std::string toml_string(const std::string& text) { return json_line(text); }

bool is_leaf(const Parameter& parameter) {
  return parameter.is_pointer() || parameter.members.empty() || parameter.type.ends_with(']');
}

/// The parameters, with each struct that is passed by value replaced by its members.
void add_leaves(const std::vector<Parameter>& parameters, const std::string& prefix,
                std::vector<Parameter>& leaves) {
  for (const Parameter& parameter : parameters) {
    if (is_leaf(parameter)) {
      leaves.push_back(parameter);
      leaves.back().name.insert(0, prefix);
    } else {
      add_leaves(parameter.members, prefix + parameter.name + '.', leaves);
    }
  }
}

/// How many numbers one item of an array holds.
std::size_t numbers_of_item(const Parameter& pointer, const numpy::Element& element) {
  if (!pointer.members.empty()) {
    return (pointer.members.back().offset + pointer.members.back().bytes + element.bytes - 1) /
           element.bytes;
  }
  const std::string base = pointer.base_type();
  if (base.find("::complex<") != std::string::npos) return 2;
  const char last = base[std::min(base.find("_16a"), std::min(base.find("_32a"), base.size())) - 1];
  return last >= '1' && last <= '4' ? last - '0' : 1;
}

bool is_input_array(const Parameter& leaf) { return leaf.type.ends_with(" const*"); }

bool is_count(const Parameter& leaf) {
  const numpy::Element* element = leaf.element();
  return !leaf.is_pointer() && element != nullptr && element->is_integer && element->bytes >= 4;
}

std::string guessed_data(const Parameter& leaf, const std::vector<Parameter>& leaves) {
  const numpy::Element* known = leaf.common_element();
  const numpy::Element& element = known != nullptr
                                      ? *known
                                      : numpy::element_named(leaf.is_pointer()     ? "f32"
                                                             : leaf.bytes % 4 == 0 ? "i32"
                                                                                   : "u8");
  std::string data;
  if (leaf.is_pointer()) {
    // Where no array is const, any may be an input.
    const bool is_input = is_input_array(leaf) || std::ranges::none_of(leaves, is_input_array);
    data = fmt::format("size = {}{}", kStarterItems * numbers_of_item(leaf, element),
                       is_input && !element.is_integer ? ", uniform = [0, 1]" : "");
  } else {
    if (leaf.bytes > element.bytes) data = fmt::format("size = {}, ", leaf.bytes / element.bytes);
    const int count = std::ranges::count_if(leaves, is_count) == 1 ? kStarterItems : kStarterSide;
    data += fmt::format("value = {}", is_count(leaf) ? count : 1);
  }
  return fmt::format("type = \"{}\", {}", element.name, data);
}

std::string type_comment(const Parameter& leaf) {
  return "# " + leaf.type +
         (is_leaf(leaf) && leaf.common_element() == nullptr ? ": the type of its numbers is a guess"
                                                            : "");
}

/// For a list of arguments, where a struct is a table of its members.
std::string listed_data(const Parameter& parameter, const std::vector<Parameter>& leaves) {
  if (is_leaf(parameter)) return guessed_data(parameter, leaves);
  std::vector<std::string> members;
  for (const Parameter& member : parameter.members) {
    members.push_back(fmt::format("{} = {{ {} }}", member.name, listed_data(member, leaves)));
  }
  return fmt::format("{}", fmt::join(members, ", "));
}

std::string arguments_text(const std::vector<Parameter>& parameters) {
  std::vector<Parameter> leaves;
  add_leaves(parameters, "", leaves);
  const bool has_names = std::ranges::count(parameters, "", &Parameter::name) == 0;
  std::string text = has_names ? "\n[kernel.arguments]\n" : "arguments = [\n";
  for (const Parameter& leaf : has_names ? leaves : parameters) {
    text += has_names
                ? fmt::format("{} = {{ {} }}  {}\n", leaf.name, guessed_data(leaf, leaves),
                              type_comment(leaf))
                : fmt::format("  {{ {} }},  {}\n", listed_data(leaf, leaves), type_comment(leaf));
  }
  return has_names ? text : text + "]\n";
}

std::string globals_text(const std::vector<Parameter>& variables) {
  if (variables.empty()) return "";
  std::string text =
      "\n# The kernel uses these variables. Move those that your host code sets into [kernel].\n# "
      "globals = [\n";
  for (const Parameter& variable : variables) {
    text += fmt::format("#   {{ name = {}, {} }},  {}\n", toml_string(variable.name),
                        guessed_data(variable, {}), type_comment(variable));
  }
  return text + "# ]\n";
}

}  // namespace

Starter kernel_starter(const StarterRequest& request) {
  namespace user_kernel = apps::user_kernel;
  if (request.kernel.empty() || request.kernel.find_first_of("\r\n\\") != std::string::npos) {
    throw InputError("the kernel's name must be one line of C++");
  }
  const std::filesystem::path folder = absolute(request.config).parent_path();
  user_kernel::Description description{.file = request.file, .kernel = request.kernel};
  std::string flags;
  if (request.compile_commands) {
    user_kernel::add_compile_command(description, *request.compile_commands);
    flags = "compile_commands = " + toml_string(proximate(*request.compile_commands, folder));
  }
  if (request.flags) {
    user_kernel::add_flags(description, user_kernel::shell_words(*request.flags), folder);
    flags += (flags.empty() ? "flags = " : "\nflags = ") + toml_string(*request.flags);
  }
  if (flags.empty())
    flags = "# flags = \"-O3\"  # Your project's nvcc flags; or compile_commands = \"build\".";

  const user_kernel::Survey survey =
      survey_kernel(description, user_kernel::architecture_to_compile_for());
  return {
      fmt::format(kStarterText, fmt::arg("file", toml_string(proximate(request.file, folder))),
                  fmt::arg("kernel", toml_string(request.kernel)), fmt::arg("flags", flags),
                  fmt::arg("grid", kStarterItems / kStarterBlock), fmt::arg("block", kStarterBlock),
                  fmt::arg("arguments", arguments_text(survey.parameters)),
                  fmt::arg("globals", globals_text(survey.variables))),
      user_kernel::calls_table(calls_json(survey))};
}

}  // namespace polytrig::experiments
