#include "experiments/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ctime>

#include "experiments/build.hpp"
#include "runtime/host_compiler.hpp"
#include "runtime/measure/nvml.hpp"
#include "runtime/nvrtc.hpp"
#include "runtime/simulator/installation.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/parallel.hpp"

namespace polytrig::experiments {
namespace {

std::string cuda_version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

Json program_provenance() {
  Json json;
  json["version"] = program_version();
  if (*program_commit() != '\0') json["commit"] = program_commit();
  return json;
}

}  // namespace

Json machine_provenance(Device device) {
  Json json = program_provenance();
  json["device"] = device_name(device);
  json["device_kind"] = std::string(to_string(device));
  if (device == Device::cpu) {
    json["threads"] = thread_count();
  } else {
    json["driver"] = runtime::read_driver_version().value_or(
        "for CUDA " + cuda_version_text(runtime::gpu().cuda_version));
  }
  return json;
}

Json run_provenance(const Config& config, Device device) {
  if (!is_simulated(config)) return machine_provenance(device);
  const runtime::Simulator simulator = runtime::find_simulator(config.simulator_folder);
  Json json = program_provenance();
  json["device"] = simulator.name;
  json["device_kind"] = kSimulatedDevice;
  json["simulator"] = fmt::format("{}, build {}", simulator.name, simulator.build);
  json["simulator_hash"] = short_hash({simulator.hash});
  return json;
}

std::string runtime_compiler(Device device) {
  if (device == Device::cpu) return runtime::host_compiler_version();
  return "NVRTC " + cuda_version_text(runtime::nvrtc_version()) +
         (runtime::ptx_fallback_note().empty() ? "" : ", through PTX");
}

std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&now, &utc))};
}

std::string short_hash(const std::vector<std::string_view>& parts) {
  return content_hash(parts).substr(0, 16);
}

const std::string& program_hash() {
  static const std::string hash = short_hash({read_file("/proc/self/exe")});
  return hash;
}

std::string conditions_hash(const Config& config, Device device) {
  std::string settings =
      fmt::format("{} {} {} {} {}", config.workload->name, config.energy, config.rounds,
                  config.seconds, fmt::join(config.baselines, " "));
  for (const std::string& name : config.workload->options) {
    if (const Entry* option = config.document.find(name)) {
      settings += fmt::format(" {}={}", name, option->canonical_text());
    }
  }
  // Partitions of one model of GPU differ only in their multiprocessors.
  if (device == Device::cuda) settings += fmt::format(" {}", runtime::gpu().multiprocessors);
  return short_hash(
      {program_hash(), json_line(run_provenance(config, device)), config.name, settings});
}

}  // namespace polytrig::experiments
