#include "experiments/workloads/kernel_config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "apps/user_kernel/flags.hpp"
#include "apps/user_kernel/signature.hpp"
#include "experiments/option_axes.hpp"
#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

using apps::user_kernel::Data;
using apps::user_kernel::kDataKeys;

constexpr double kUsualKernelBudget = 1e-4;
constexpr double kUsualSearchSeconds = 120;
constexpr double kLongestSeconds = 86400;
constexpr double kLargestNumber = std::numeric_limits<double>::max();
/// Values pass through a double, which holds every integer up to this.
constexpr long long kLargestInteger = 1LL << 53;
constexpr unsigned kMaxBlockThreads = 1024;

/// Text that goes into the source, where it must not run on into the next line.
std::string one_line_of(const Entry& entry) {
  std::string text(trim(entry.text()));
  if (text.find_first_of("\r\n") != std::string::npos || text.ends_with('\\')) {
    entry.refuse("it must be one line");
  }
  return text;
}

std::string kernel_expression(const Entry& table) {
  std::string name = one_line_of(table.at("name"));
  std::vector<std::string> arguments;
  for (const Entry& item : table.items_of("template")) arguments.push_back(one_line_of(item));
  if (arguments.empty()) return name;
  const std::string stem = apps::user_kernel::without_parameters(name);
  return fmt::format("{}<{}>{}", stem, fmt::join(arguments, ", "), name.substr(stem.size()));
}

std::string define_of(const Entry& entry) {
  std::string define = one_line_of(entry);
  if (std::isalpha(static_cast<unsigned char>(define[0])) == 0 && define[0] != '_') {
    entry.refuse(fmt::format("expected NAME or NAME=TEXT, not '{}'", define));
  }
  return define;
}

runtime::Extent launch_extent(const Entry& entry, const std::array<long long, 3>& limits) {
  const std::vector<Entry> items = entry.items();
  if (items.empty() || items.size() > 3) entry.refuse("expected one to three numbers");
  std::array<unsigned, 3> lengths = {1, 1, 1};
  for (std::size_t i = 0; i < items.size(); ++i) lengths.at(i) = items[i].integer(1, limits.at(i));
  return {lengths[0], lengths[1], lengths[2]};
}

runtime::LaunchShape launch_shape(const Entry& table) {
  runtime::LaunchShape shape{launch_extent(table.at("grid"), {(1LL << 31) - 1, 65535, 65535}),
                             launch_extent(table.at("block"), {1024, 1024, 64})};
  if (const unsigned threads = shape.block.x * shape.block.y * shape.block.z;
      threads > kMaxBlockThreads) {
    table.at("block").refuse(
        fmt::format("that is {} threads; the limit is {}", threads, kMaxBlockThreads));
  }
  if (const Entry* entry = table.find("shared_bytes"))
    shape.shared_bytes = entry->integer(0, 1 << 20);
  return shape;
}

double data_value(const Entry& entry) {
  if (entry.word() == "true" || entry.word() == "false") return entry.flag() ? 1 : 0;
  const long long integer = parse_integer(entry.text()).value_or(0);
  if (integer > kLargestInteger || integer < -kLargestInteger) {
    entry.refuse("integers past 2^53 must come from a .npy file");
  }
  return entry.number(-kLargestNumber, kLargestNumber);
}

std::array<double, 2> number_pair(const Entry& entry, std::string_view meaning) {
  const std::vector<Entry> items = entry.items();
  if (items.size() != 2) entry.refuse(fmt::format("expected [{}]", meaning));
  return {data_value(items[0]), data_value(items[1])};
}

/// A list is a shape, whose product counts.
std::size_t data_size(const Entry& entry) {
  constexpr auto kLimit = static_cast<long long>(numpy::kMaxArrayBytes);
  long long size = 1;
  for (const Entry& item : entry.items()) {
    size *= item.integer(0, kLimit);
    if (size > kLimit) entry.refuse("the limit for an array is 2 GiB");
  }
  return size;
}

void read_data_source(const Entry& table, const Config& config, Data& data) {
  const std::array kSources = {"value", "file", "uniform", "normal"};
  const auto sources =
      std::ranges::count_if(kSources, [&](const char* key) { return table.find(key) != nullptr; });
  if (sources > 1) table.refuse("give only one of value, file, uniform and normal");

  for (const Entry& item : table.items_of("value")) data.values.push_back(data_value(item));
  if (const Entry* entry = table.find("file")) data.file = locate_file(config, entry->text());
  if (const Entry* entry = table.find("uniform")) data.uniform = number_pair(*entry, "low, high");
  if (const Entry* entry = table.find("normal"))
    data.normal = number_pair(*entry, "mean, deviation");
  if (!data.size && data.values.empty() && data.file.empty())
    table.refuse("give a value, a file or a size");
  if (data.size && !data.values.empty() && *data.size % data.values.size() != 0) {
    table.refuse("the size must be a multiple of the number of values");
  }
}

/// Whether the keys are the user's own names of parameters or members, and not those of one datum.
bool names_its_parts(const Entry& entry) {
  if (entry.kind != Entry::Kind::table || entry.children.empty()) return false;
  const auto is_table = [](const Entry& child) { return child.kind == Entry::Kind::table; };
  const auto is_data_key = [](const Entry& child) {
    return std::ranges::count(kDataKeys, plain_key(child.key)) > 0;
  };
  return std::ranges::any_of(entry.children, is_table) ||
         std::ranges::none_of(entry.children, is_data_key);
}

Data data_of(const Entry& entry, std::size_t& position, const Config& config);

std::vector<Data> named_data(const Entry& table, std::size_t& position, const Config& config) {
  std::vector<Data> parts;
  for (const Entry& child : table.children) {
    Data& part = parts.emplace_back(data_of(child, position, config));
    part.name = child.key;
    part.is_by_name = true;
  }
  return parts;
}

/// `position` counts what has been read. It is the default seed, so that no two arrays get the same
/// values.
Data data_of(const Entry& entry, std::size_t& position, const Config& config) {
  Data data{.name = fmt::format("argument {}", ++position), .place = entry.place};
  data.seed = position;
  if (names_its_parts(entry)) {
    data.members = named_data(entry, position, config);
    return data;
  }
  if (entry.kind != Entry::Kind::table) {
    for (const Entry& item : entry.items()) data.values.push_back(data_value(item));
    return data;
  }
  entry.allow_only(kDataKeys);
  if (const Entry* name = entry.find("name")) data.name = one_line_of(*name);
  if (const Entry* type = entry.find("type")) {
    const std::string word = type->word();
    data.element = type->blame([&] { return &numpy::element_named(word); });
  }
  if (const Entry* size = entry.find("size")) data.size = data_size(*size);
  if (const Entry* seed = entry.find("seed")) data.seed = seed->integer(0, kLargestInteger);
  read_data_source(entry, config, data);
  return data;
}

/// Each source of flags overrides those before it.
void read_project_flags(const Entry& table, const Config& config,
                        apps::user_kernel::Description& description) {
  namespace user_kernel = apps::user_kernel;
  if (const Entry* entry = table.find("compile_commands")) {
    const std::filesystem::path path = config.folder / entry->text();
    entry->blame([&] { user_kernel::add_compile_command(description, path); });
  }
  if (const Entry* entry = table.find("flags")) {
    std::string command;
    for (const Entry& item : entry->items()) command += item.text() + ' ';
    entry->blame([&] {
      user_kernel::add_flags(description, user_kernel::shell_words(command), config.folder);
    });
  }
}

}  // namespace

apps::user_kernel::Description kernel_description(const Config& config) {
  const Entry& table = config.document.at("kernel");
  for (const Axis& axis : config.workload->axes) {
    if (const Entry* entry = table.find(axis.name)) entry->refuse("move it above [kernel]");
  }
  for (const std::string& key : config.workload->options) {
    if (const Entry* entry = table.find(key)) entry->refuse("move it above [kernel]");
  }
  table.allow_only({"file", "name", "template", "include", "define", "std", "grid", "block",
                    "shared_bytes", "arguments", "globals", "flags", "compile_commands",
                    "time_limit"});
  apps::user_kernel::Description description{.file = config.folder / table.at("file").text(),
                                             .kernel = kernel_expression(table),
                                             .shape = launch_shape(table)};
  read_project_flags(table, config, description);
  if (const Entry* entry = table.find("time_limit"))
    description.time_limit_s = entry->number(0.001, kLongestSeconds);
  for (const Entry& item : table.items_of("include")) {
    description.include_folders.push_back(config.folder / item.text());
  }
  for (const Entry& item : table.items_of("define")) description.defines.push_back(define_of(item));
  if (const Entry* entry = table.find("std"))
    description.dialect = entry->choice({"c++17", "c++20"});

  std::size_t position = 0;
  const Entry* arguments = table.find("arguments");
  if (arguments != nullptr && names_its_parts(*arguments)) {
    description.arguments = named_data(*arguments, position, config);
  } else {
    for (const Entry& item : table.items_of("arguments"))
      description.arguments.push_back(data_of(item, position, config));
  }
  const Entry* globals = table.find("globals");
  if (globals != nullptr && globals->kind == Entry::Kind::table &&
      (globals->children.empty() || names_its_parts(*globals))) {
    description.globals = named_data(*globals, position, config);
    return description;
  }
  for (const Entry& item : table.items_of("globals")) {
    description.globals.push_back(data_of(item, position, config));
    description.globals.back().name = one_line_of(item.at("name"));
    // No signature tells a variable's type, and a file's own may not be the one that was meant.
    if (item.find("type") == nullptr)
      item.refuse("a global needs its type, such as type = \"f32\"");
  }
  return description;
}

double kernel_budget(const Config& config) {
  // max_error is release 0.1's name for the key.
  double budget = kUsualKernelBudget;
  const Limits limits{0, kLargestNumber};
  read_table({{"max-rel-l2", "E", field(budget), "", limits},
              {"max-error", "E", field(budget), "", limits}},
             config.document);
  return budget;
}

double kernel_search_seconds(const Config& config) {
  const Entry* entry = config.document.find("search_seconds");
  return entry != nullptr ? entry->number(0, kLongestSeconds) : kUsualSearchSeconds;
}

}  // namespace polytrig::experiments
