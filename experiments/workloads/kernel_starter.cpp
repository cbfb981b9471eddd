#include "experiments/workloads/kernel_starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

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
constexpr int kStarterColumns = 16;
constexpr int kStarterSharedBytes = 16 * 1024;
/// A pointer to a larger struct is taken to point to a single one.
constexpr std::size_t kMaxStarterItemBytes = 256;

constexpr const char* kStarterText =
    R"(# The launch, the sizes and the values are guesses. Set them as your program does, best from .npy
# files: the advice holds for the arguments that the calls see.
workload = "kernel"
max_rel_l2 = 1e-4  # The relative L2 error that each output may have.

[kernel]
file = {file}
name = {kernel}
{flags}
{launch}{arguments}{globals})";

/// JSON's strings are also TOML's.
std::string toml_string(const std::string& text) { return json_line(text); }

/// What gets one line of a config: a parameter, a variable or a member.
struct Leaf : Parameter {
  std::size_t items = 1;  ///< In an array of structs, how many of them there are.
  bool is_input = false;  ///< Whether it is const, or lies in an array that is.
};

bool is_leaf(const Parameter& parameter) {
  if (parameter.is_array() && parameter.holds_pointers()) return true;
  return parameter.is_pointer() || parameter.is_array() ? !parameter.is_mixed()
                                                        : parameter.members.empty();
}

std::size_t items_behind(const Parameter& pointer) {
  return pointer.holds_pointers() || pointer.item_bytes > kMaxStarterItemBytes ? 1 : kStarterItems;
}

/// The member of `owner`, with the full name and the count that it has there.
Leaf leaf_within(const Leaf& owner, const Parameter& member) {
  Leaf leaf{member, owner.items,
            member.is_pointer() ? member.type.ends_with(" const*") : owner.is_input};
  if (!owner.name.empty()) leaf.name.insert(0, owner.name + '.');
  if (owner.is_array()) leaf.items = owner.bytes / owner.item_bytes;
  if (owner.is_pointer()) leaf.items = items_behind(owner);
  return leaf;
}

/// The members, with each struct among them replaced by its own.
void add_leaves(const Leaf& owner, std::vector<Leaf>& leaves) {
  for (const Parameter& member : owner.members) {
    const Leaf leaf = leaf_within(owner, member);
    is_leaf(leaf) ? leaves.push_back(leaf) : add_leaves(leaf, leaves);
  }
}

std::vector<Leaf> leaves_of(const std::vector<Parameter>& parameters) {
  std::vector<Leaf> leaves;
  add_leaves({{.members = parameters}}, leaves);
  return leaves;
}

/// How many numbers one item of an array holds.
std::size_t numbers_of_item(const Parameter& pointer, const numpy::Element& element) {
  if (pointer.item_bytes > 0) return (pointer.item_bytes + element.bytes - 1) / element.bytes;
  const std::string base = pointer.base_type();
  if (base.find("::complex<") != std::string::npos) return 2;
  const char last = base[std::min(base.find("_16a"), std::min(base.find("_32a"), base.size())) - 1];
  return last >= '1' && last <= '4' ? last - '0' : 1;
}

bool is_count(const Leaf& leaf) {
  const numpy::Element* element = leaf.element();
  return !leaf.is_pointer() && !leaf.is_array() && !leaf.is_enumeration && leaf.items == 1 &&
         element != nullptr && element->is_integer && element->bytes >= 4;
}

std::string guessed_data(const Leaf& leaf, const std::vector<Leaf>& leaves) {
  if (leaf.points_to_pointers()) return "size = 0";
  const numpy::Element* known = leaf.common_element();
  const numpy::Element& element = known != nullptr
                                      ? *known
                                      : numpy::element_named(leaf.is_pointer()     ? "f32"
                                                             : leaf.bytes % 4 == 0 ? "i32"
                                                                                   : "u8");
  std::string data;
  if (leaf.is_pointer() || leaf.items > 1) {
    // Where no array is const, any may be an input.
    const bool is_input = leaf.is_input || std::ranges::none_of(leaves, &Leaf::is_input);
    const std::size_t size = leaf.is_pointer() ? items_behind(leaf) * numbers_of_item(leaf, element)
                                               : leaf.items * leaf.bytes / element.bytes;
    data = fmt::format("size = {}{}", size,
                       is_input && !element.is_integer ? ", uniform = [0, 1]" : "");
  } else {
    if (leaf.bytes > element.bytes) data = fmt::format("size = {}, ", leaf.bytes / element.bytes);
    const int count = std::ranges::count_if(leaves, is_count) == 1 ? kStarterItems : kStarterSide;
    data += fmt::format("value = {}", is_count(leaf)                          ? count
                                      : element.is_integer && leaf.is_array() ? 0
                                                                              : 1);
  }
  return fmt::format("type = \"{}\", {}", element.name, data);
}

std::string type_comment(const Parameter& leaf) {
  if (leaf.points_to_pointers())
    return "# " + leaf.type + ": pointers to pointers can only be null";
  if (leaf.is_array() && (leaf.base_type().ends_with('*') || leaf.holds_pointers()))
    return "# " + leaf.type + ": pointers in an array cannot be given, and stay null";
  return "# " + leaf.type +
         (is_leaf(leaf) && leaf.common_element() == nullptr ? ": the type of its numbers is a guess"
                                                            : "");
}

/// For a list of arguments, where a struct is a table of its members.
std::string listed_data(const Leaf& owner, const std::vector<Leaf>& leaves) {
  if (is_leaf(owner)) return guessed_data(owner, leaves);
  std::vector<std::string> members;
  members.reserve(owner.members.size());
  for (const Parameter& member : owner.members) {
    members.push_back(
        fmt::format("{} = {{ {} }}", member.name, listed_data(leaf_within(owner, member), leaves)));
  }
  return fmt::format("{}", fmt::join(members, ", "));
}

std::string named_lines(const std::vector<Leaf>& leaves, std::string_view opening) {
  std::string text;
  for (const Leaf& leaf : leaves) {
    text += fmt::format("{}{} = {{ {} }}  {}\n", opening, leaf.name, guessed_data(leaf, leaves),
                        type_comment(leaf));
  }
  return text;
}

std::string arguments_text(const std::vector<Parameter>& parameters) {
  const std::vector<Leaf> leaves = leaves_of(parameters);
  if (std::ranges::count(parameters, "", &Parameter::name) == 0)
    return "\n[kernel.arguments]\n" + named_lines(leaves, "");
  std::string text = "arguments = [\n";
  for (const Parameter& parameter : parameters) {
    text += fmt::format("  {{ {} }},  {}\n", listed_data(leaf_within({}, parameter), leaves),
                        type_comment(parameter));
  }
  return text + "]\n";
}

std::string globals_text(std::vector<Parameter> variables) {
  if (variables.empty()) return "";
  for (Parameter& variable : variables) {
    if (variable.name.find(':') != std::string::npos) variable.name = toml_string(variable.name);
  }
  return "\n# The kernel uses these variables. Take the # from those that your host code sets.\n"
         "[kernel.globals]\n" +
         named_lines(leaves_of(variables), "# ");
}

std::string launch_text(const apps::user_kernel::LaunchNeeds& needs) {
  const int block =
      static_cast<int>(std::bit_floor<unsigned>(std::min(kStarterBlock, needs.max_threads)));
  const int columns = std::min(block, kStarterColumns);
  const int rows = block / columns;
  return (needs.has_rows ? fmt::format("grid = [{}, {}]\nblock = [{}, {}]\n",
                                       kStarterSide / columns, kStarterSide / rows, columns, rows)
                         : fmt::format("grid = {}\nblock = {}\n", kStarterItems / block, block)) +
         (needs.has_dynamic_shared_memory
              ? fmt::format("shared_bytes = {}  # For its extern __shared__ array.\n",
                            kStarterSharedBytes)
              : "");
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
  if (request.flags && !request.flags->empty()) {
    user_kernel::add_flags(description, user_kernel::shell_words(*request.flags), folder);
    flags += (flags.empty() ? "flags = " : "\nflags = ") + toml_string(*request.flags);
  }
  if (flags.empty())
    flags = "# flags = \"-O3\"  # Your project's nvcc flags; or compile_commands = \"build\".";

  const user_kernel::Survey survey = survey_kernel(description);
  return {fmt::format(kStarterText, fmt::arg("file", toml_string(proximate(request.file, folder))),
                      fmt::arg("kernel", toml_string(request.kernel)), fmt::arg("flags", flags),
                      fmt::arg("launch", launch_text(survey.launch)),
                      fmt::arg("arguments", arguments_text(survey.parameters)),
                      fmt::arg("globals", globals_text(survey.variables))),
          user_kernel::calls_table(calls_json(survey))};
}

}  // namespace polytrig::experiments
