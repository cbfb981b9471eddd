#include "experiments/config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "experiments/build.hpp"
#include "experiments/sweep.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

constexpr std::uintmax_t kMaxConfigBytes = 1 << 20;

std::vector<std::string> top_level_keys(const Workload& workload) {
  std::vector<std::string> keys = kCommonKeys;
  keys.insert(keys.end(), workload.options.begin(), workload.options.end());
  for (const Axis& axis : workload.axes) keys.push_back(axis.name);
  return keys;
}

const Workload& workload_of(const Entry& document) {
  std::vector<std::string> names;
  std::vector<std::string> keys;
  for (const Workload& workload : all_workloads()) {
    names.push_back(workload.name);
    std::ranges::copy(top_level_keys(workload), std::back_inserter(keys));
  }
  // The key may be missing only because it is misspelt.
  if (document.find("workload") == nullptr) document.allow_only(keys);
  const std::string name = document.at("workload").choice(names);
  return *std::ranges::find(all_workloads(), name, &Workload::name);
}

void check_config_version(const Entry& document) {
  const Entry* version = document.find("version");
  if (version != nullptr && version->integer(1, 1 << 30) > kConfigVersion) {
    version->refuse(fmt::format("this polytrig reads configs of version {}", kConfigVersion));
  }
}

std::vector<std::string> baselines_of(const Entry& document, const Workload& workload) {
  if (document.find("baseline") == nullptr) return workload.baselines;
  const Axis& method = *std::ranges::find(workload.axes, "method", &Axis::name);
  std::vector<std::string> baselines;
  for (const Entry& item : document.items_of("baseline")) {
    const std::string name = method.read(item);
    if (std::ranges::count(baselines, name) == 0) baselines.push_back(name);
  }
  return baselines;
}

}  // namespace

bool is_simulated(const Config& config) {
  return config.workload->uses_gpu && lower_case(trim(config.device)) == kSimulatedDevice;
}

Config parse_config(std::string_view text, const std::filesystem::path& file) {
  Config config{.name = file.stem(),
                .folder = file.parent_path(),
                .document = parse_toml(text, file.string())};
  const Entry& document = config.document;
  check_config_version(document);
  const Workload& workload = workload_of(document);
  document.allow_only(top_level_keys(workload));

  config.workload = &workload;
  if (const Entry* entry = document.find("name")) config.name = trim(entry->text());
  if (const Entry* entry = document.find("description")) config.description = entry->scalar;
  if (const Entry* entry = document.find("device")) {
    config.device = entry->choice({"auto", "cpu", "cuda", kSimulatedDevice});
  }
  config.energy = document.is_set("energy");
  if (const Entry* entry = document.find("rounds")) config.rounds = entry->integer(1, 10000);
  if (const Entry* entry = document.find("seconds")) config.seconds = entry->number(1e-3, 3600);
  if (const Entry* entry = document.find("time_limit_s")) {
    config.time_limit_s = entry->integer(1, 1 << 30);
  }
  config.simulator_folder = environment_value("GPGPUSIM_ROOT").value_or("");
  config.baselines = baselines_of(document, workload);
  expand_sweeps(config);
  if (workload.check != nullptr) workload.check(config);
  return config;
}

Config load_config(const std::string& name) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(name, ignored)) {
    const std::string lower = lower_case(name);
    if (std::ranges::count(shipped_configs(), lower) > 0) return shipped_config(lower);
    if (name.find_first_of("./") == std::string::npos) {
      throw InputError(fmt::format("'{}' is no file and no shipped config; those are {}", name,
                                   fmt::join(shipped_configs(), ", ")));
    }
  }
  return parse_config(read_file(name, kMaxConfigBytes), name);
}

std::vector<std::string> shipped_configs() {
  std::vector<std::string> names;
  for (const auto& [path, text] : embedded_files()) {
    names.push_back(std::filesystem::path(path).stem());
  }
  return names;
}

Config shipped_config(const std::string& name) {
  const std::string file = name + ".toml";
  return parse_config(embedded_files().at("experiments/configs/" + file), file);
}

std::filesystem::path locate_file(const Config& config, const std::string& name) {
  std::error_code ignored;
  if (exists(config.folder / name, ignored)) return config.folder / name;
  if (!config.data_folder.empty() && exists(config.data_folder / name, ignored)) {
    return config.data_folder / name;
  }
  if (config.optional_files.contains(name)) {
    throw Skip(fmt::format("the optional file '{}' is absent; --data names its folder", name));
  }
  return config.folder / name;
}

}  // namespace polytrig::experiments
