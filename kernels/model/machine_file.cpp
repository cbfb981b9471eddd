#include "kernels/model/machine_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "kernels/support/embedded.hpp"
#include "kernels/support/files.hpp"
#include "kernels/support/text.hpp"
#include "remez/error.hpp"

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

auto reader_of(const Json& object) {
  return [&]<class Field>(const char* key, Field& field) {
    if (!object.contains(key)) throw InputError(fmt::format("'{}' is missing", key));
    const Json& value = object[key];
    constexpr bool kIsText = std::is_same_v<Field, std::string>;
    if (kIsText ? !value.is_string() : !value.is_number() || value < 0 || value > 1e9) {
      throw InputError(
          fmt::format("'{}' must be {}", key, kIsText ? "text" : "a number from 0 to 1e9"));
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

Pipe pipe_named(const std::string& name) {
  for (int i = 0; i <= static_cast<int>(Pipe::other); ++i) {
    if (to_string(static_cast<Pipe>(i)) == name) return static_cast<Pipe>(i);
  }
  throw InputError(fmt::format("there is no pipe '{}'", name));
}

}  // namespace

Machine parse_machine(std::string_view text) {
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    throw InputError(error.what());
  }
  if (!json.is_object() || json["format"] != kMachineFormat) {
    throw InputError(fmt::format("it is not a machine file of format {}", kMachineFormat));
  }
  Machine machine;
  for_each_field(machine, reader_of(json));
  for (const auto& [name, costs] : json["pipes"].items()) {
    for_each_cost(machine.pipes[pipe_named(name)], reader_of(costs));
  }
  if (machine.multiprocessors == 0 || machine.schedulers == 0 || machine.clock_mhz == 0 ||
      machine.tensor_clock_mhz == 0) {
    throw InputError("multiprocessors, schedulers and both clocks must be above 0");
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
