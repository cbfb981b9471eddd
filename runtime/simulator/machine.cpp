#include "runtime/simulator/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <sstream>

#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace polytrig::runtime {
namespace {

constexpr const char* kOptionsFile = "gpgpusim.config";
constexpr std::uintmax_t kMaxMachineFileBytes = 1 << 20;
/// The simulator's default for both the latency and the interval.
constexpr const char* kDefaultSfuCycles = "8";

[[noreturn]] void refuse_machine(const SimulatedMachine& machine, std::string_view reason) {
  throw InputError(fmt::format("the machine '{}' {}", machine.name, reason));
}

/// The simulator reads words, drops comments, and lets a later option override an earlier one.
std::string option_of(const SimulatedMachine& machine, std::string_view option,
                      std::string value = "") {
  std::string previous;
  for (const std::string& line : split(machine.files.at(kOptionsFile), '\n')) {
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word; previous = word) {
      if (previous == option) value = word;
    }
  }
  return value;
}

template <class Value>
void set_option(SimulatedMachine& machine, std::string_view option, const Value& value) {
  machine.files.at(kOptionsFile) += fmt::format("\n{} {}\n", option, value);
}

/// GPUWattch multiplies the unit's energy by the VALUE in `<param name="SFU_ACC" value="VALUE"/>`.
void scale_sfu_energy(SimulatedMachine& machine, double ratio) {
  constexpr std::string_view kValueOpening = "value=\"";
  const auto file = machine.files.find(option_of(machine, "-gpuwattch_xml_file"));
  if (!has_power_model(machine) || file == machine.files.end()) {
    refuse_machine(machine, "has no power model, so its unit's energy cannot be changed");
  }
  std::string& xml = file->second;
  const std::size_t opening = xml.find(kValueOpening, xml.find("name=\"SFU_ACC\""));
  if (opening == std::string::npos) refuse_machine(machine, "has no SFU_ACC in " + file->first);
  const std::size_t value = opening + kValueOpening.size();
  xml.replace(value, xml.find('"', value) - value,
              fmt::format("{}", ratio * std::strtod(&xml[value], nullptr)));
}

std::filesystem::path machine_folder(const Simulator& simulator, const std::string& name,
                                     const std::filesystem::path& base) {
  std::error_code ignored;
  if (exists(base / name / kOptionsFile, ignored)) return base / name;
  std::vector<std::string> names;
  for (const auto& entry :
       std::filesystem::directory_iterator(simulator.folder / "configs/tested-cfgs", ignored)) {
    if (lower_case(names.emplace_back(entry.path().filename())) == lower_case(name)) return entry;
  }
  std::ranges::sort(names);
  throw InputError(fmt::format(
      "the machine '{}' is no folder with a {}, and is not among the simulator's own: {}", name,
      kOptionsFile, fmt::join(names, ", ")));
}

}  // namespace

SimulatedMachine load_simulated_machine(const Simulator& simulator, const std::string& name,
                                        const std::filesystem::path& base) {
  const std::filesystem::path folder = machine_folder(simulator, name, base);
  SimulatedMachine machine{.name = name};
  machine.files[kOptionsFile] = read_file(folder / kOptionsFile, kMaxMachineFileBytes);
  // The options name the other two files, of the interconnect and of the power model.
  for (const char* option : {"-inter_config_file", "-gpuwattch_xml_file"}) {
    const std::filesystem::path file = option_of(machine, option);
    if (std::error_code ignored; !is_regular_file(folder / file, ignored)) continue;
    machine.files[file.filename()] = read_file(folder / file, kMaxMachineFileBytes);
    if (file.has_parent_path()) set_option(machine, option, file.filename().string());
  }
  if (!(clock_mhz(machine) > 0)) refuse_machine(machine, "sets no -gpgpu_clock_domains");
  return machine;
}

double clock_mhz(const SimulatedMachine& machine) {
  // The clocks are CORE:INTERCONNECT:L2:DRAM.
  return std::strtod(option_of(machine, "-gpgpu_clock_domains").c_str(), nullptr);
}

bool has_power_model(const SimulatedMachine& machine) {
  return option_of(machine, "-power_simulation_enabled") == "1";
}

SimulatedMachine with_sfu(SimulatedMachine machine, const SfuChanges& changes) {
  if (changes.energy_ratio) scale_sfu_energy(machine, *changes.energy_ratio);
  if (!changes.latency_cycles && !changes.interval_cycles) return machine;

  constexpr const char* kLatency = "-ptx_opcode_latency_sfu";
  constexpr const char* kInterval = "-ptx_opcode_initiation_sfu";
  const auto present = [&](const char* option) {
    return static_cast<int>(
        parse_integer(option_of(machine, option, kDefaultSfuCycles)).value_or(1));
  };
  const int interval = changes.interval_cycles.value_or(present(kInterval));
  const int latency = changes.latency_cycles.value_or(std::max(present(kLatency), interval));
  if (latency < interval) {
    refuse_machine(machine,
                   fmt::format("cannot have a unit whose latency, {}, is below its interval, {}",
                               latency, interval));
  }
  set_option(machine, kLatency, latency);
  set_option(machine, kInterval, interval);
  return machine;
}

SimulatedMachine with_instruction_cache(SimulatedMachine machine, int kib) {
  if (option_of(machine, "-gpgpu_perfect_inst_const_cache") == "1") {
    refuse_machine(machine, "has a perfect instruction cache, whose size cannot be changed");
  }
  // The value is KIND:SETS:LINE_BYTES:WAYS, and then policies after a comma.
  constexpr const char* kCache = "-gpgpu_cache:il1";
  std::vector<std::string> fields = split(option_of(machine, kCache), ':');
  const auto number = [&](std::size_t i) {
    return i < fields.size() ? parse_integer(split(fields[i], ',')[0]).value_or(0) : 0;
  };
  const long long set_bytes = number(2) * number(3);
  if (set_bytes <= 0) refuse_machine(machine, fmt::format("has no valid {}", kCache));
  const long long bytes = 1024LL * kib;
  if (bytes % set_bytes != 0 || !std::has_single_bit(static_cast<unsigned>(bytes / set_bytes))) {
    refuse_machine(machine, fmt::format("needs an instruction cache of {} bytes times a power of "
                                        "two, not of {} KiB",
                                        set_bytes, kib));
  }
  fields[1] = std::to_string(bytes / set_bytes);
  set_option(machine, kCache, fmt::format("{}", fmt::join(fields, ":")));
  return machine;
}

std::string machine_hash(const SimulatedMachine& machine) {
  std::vector<std::string_view> parts;
  for (const auto& [name, text] : machine.files) parts.insert(parts.end(), {name, text});
  return content_hash(parts);
}

}  // namespace polytrig::runtime
