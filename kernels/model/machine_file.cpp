#include "kernels/model/machine_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <tuple>

#include "kernels/embedded.hpp"
#include "polytrig/error.hpp"
#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMachineFormat = 1;
constexpr std::uintmax_t kMaxMachineBytes = 1 << 16;

/// Calls `visit(key, field)` for each plain field, for reading and writing alike.
template <class MachineType, class Visit>
void for_each_field(MachineType& machine, Visit visit) {
  visit("name", machine.name);
  visit("origin", machine.origin);
  visit("energy_unit", machine.energy_unit);
  visit("multiprocessors", machine.multiprocessors);
  visit("schedulers", machine.schedulers);
  visit("clock_mhz", machine.clock_mhz);
  visit("tensor_clock_mhz", machine.tensor_clock_mhz);
  visit("base_power_w", machine.base_power_w);
  visit("third_read_clocks", machine.third_read_clocks);
  visit("register_read_energy", machine.register_read_energy);
  visit("multiply_extra_energy", machine.multiply_extra_energy);
}

template <class Costs, class Visit>
void for_each_cost(Costs& costs, Visit visit) {
  visit("issue_clocks", costs.issue_clocks);
  visit("busy_clocks", costs.busy_clocks);
  visit("energy", costs.energy);
}

/// `path` is what leads to the object, such as "pipes.fma.".
auto reader_of(const Json& object, const std::string& path = "") {
  return [&object, path]<class Field>(const char* key, Field& field) {
    const auto require = [&](bool holds, const char* complaint) {
      if (!holds) throw InputError(fmt::format("'{}{}' {}", path, key, complaint));
    };
    require(object.contains(key), "is missing");
    const Json& value = object[key];
    if constexpr (std::is_same_v<Field, std::string>) {
      require(value.is_string(), "must be text");
    } else {
      require(value.is_number() && value >= 0 && value <= 1e9, "must be a number from 0 to 1e9");
      require(!std::is_integral_v<Field> || value == std::floor(value.get<double>()),
              "must be a whole number");
    }
    value.get_to(field);
  };
}

auto writer_to(Json& object) {
  return [&]<class Field>(const char* key, const Field& field) {
    object[key] = field;
    if constexpr (std::is_same_v<Field, double>)
      object[key] = std::stod(fmt::format("{:.4g}", field));
  };
}

runtime::Pipe pipe_named(const std::string& name) {
  std::vector<std::string_view> names;
  for (int i = 0; i <= static_cast<int>(runtime::Pipe::other); ++i) {
    if (names.emplace_back(to_string(static_cast<runtime::Pipe>(i))) == name)
      return static_cast<runtime::Pipe>(i);
  }
  throw InputError(
      fmt::format("there is no pipe '{}'; the pipes are {}", name, fmt::join(names, ", ")));
}

Json parse_machine_json(std::string_view text) {
  if (Json json = parse_json(text); !json.is_discarded()) return json;
  try {
    // Parsing again, with exceptions, only serves to name the fault.
    std::ignore = nlohmann::json::parse(text);
    throw InputError("it nests too deeply");
  } catch (const nlohmann::json::parse_error& error) {
    if (trim(text).empty()) throw InputError("it is empty");
    if (error.byte > text.size()) throw InputError("it ends before its JSON is complete");
    const std::string_view before = text.substr(0, error.byte - 1);
    throw InputError(fmt::format("it is not valid JSON at line {}, column {}",
                                 1 + std::ranges::count(before, '\n'),
                                 before.size() - before.rfind('\n')));
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError("it holds a number that is too large for a double");
  }
}

}  // namespace

Machine parse_machine(std::string_view text) {
  Json json = parse_machine_json(text);
  if (!json.is_object() || json["format"] != kMachineFormat) {
    throw InputError(fmt::format("it is not a machine file of format {}", kMachineFormat));
  }
  Machine machine;
  for_each_field(machine, reader_of(json));
  if (json.contains("pipes") && !json["pipes"].is_object()) {
    throw InputError("'pipes' must be an object, with the pipes' names as its keys");
  }
  for (const auto& [name, costs] : json["pipes"].items()) {
    PipeCosts& pipe = machine.pipes[pipe_named(name)];
    if (!costs.is_object()) throw InputError(fmt::format("'pipes.{}' must be an object", name));
    for_each_cost(pipe, reader_of(costs, fmt::format("pipes.{}.", name)));
  }
  for (const char* divisor : {"multiprocessors", "schedulers", "clock_mhz", "tensor_clock_mhz"}) {
    if (json[divisor] == 0) throw InputError(fmt::format("'{}' must be above 0", divisor));
  }
  return machine;
}

std::string machine_text(const Machine& machine) {
  Json json = {{"format", kMachineFormat}};
  for_each_field(machine, writer_to(json));
  for (const auto& [pipe, costs] : machine.pipes) {
    for_each_cost(costs, writer_to(json["pipes"][std::string(to_string(pipe))]));
  }
  return json.dump(2) + '\n';
}

Machine load_machine(const std::string& name) {
  const auto built_in =
      embedded_files().find("kernels/model/machines/" + lower_case(name) + ".json");
  if (std::error_code ignored;
      built_in == embedded_files().end() && !std::filesystem::exists(name, ignored)) {
    throw InputError(fmt::format("machine '{}' is neither a file nor hopper or gtx480", name));
  }
  const std::string text =
      built_in != embedded_files().end() ? built_in->second : read_file(name, kMaxMachineBytes);
  try {
    return parse_machine(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("machine '{}': {}", name, error.what()));
  }
}

}  // namespace polytrig::kernels
