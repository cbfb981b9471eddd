// An experiment as its TOML file describes it. docs/experiments.md lists the keys.
#pragma once

#include <filesystem>
#include <set>

#include "experiments/workload.hpp"

namespace polytrig::experiments {

constexpr int kConfigVersion = 1;

/// The keys that every workload has.
inline const std::vector<std::string> kCommonKeys = {
    "version", "name",    "description", "workload", "device",      "energy",
    "rounds",  "seconds", "baseline",    "sweep",    "time_limit_s"};

/// The device that stands for the user's build of GPGPU-Sim.
constexpr const char* kSimulatedDevice = "gpgpu-sim";

struct Config {
  std::string name;
  std::string description;
  const Workload* workload = nullptr;
  std::string device = "auto";
  bool energy = false;
  int rounds = 25;
  double seconds = 0.5;  ///< The time limit for timing one point.
  std::vector<std::string> baselines;
  std::vector<Json> points;            ///< Without repeats, in the order of the sweeps.
  std::vector<std::string> idle_axes;  ///< Axes that the config sets, but that affect no point.

  std::filesystem::path folder;       ///< What its paths are relative to.
  std::filesystem::path data_folder;  ///< Where else its files may be; empty if nowhere.
  std::set<std::string> optional_files;
  Entry document;  ///< The whole file, from which the workload reads its options.

  std::filesystem::path simulator_folder;  ///< Where GPGPU-Sim was built; empty if not known.
  int time_limit_s = 3600;                 ///< For one simulation.
};

/// Whether its points run in the simulator.
bool is_simulated(const Config& config);

/// `name` is a file, or else one of shipped_configs(). Throws InputError, naming the line.
Config load_config(const std::string& name);

/// `file` is for messages, and its stem is the experiment's name unless the text gives one.
Config parse_config(std::string_view text, const std::filesystem::path& file);

/// The names of the configs that are built into the program.
std::vector<std::string> shipped_configs();
Config shipped_config(const std::string& name);

/// Looks for a file beside the config, and then in the data folder. If it is in neither, this
/// throws Skip for an optional file. For any other it returns the path beside the config, so that
/// the reader's error names that.
std::filesystem::path locate_file(const Config& config, const std::string& name);

}  // namespace polytrig::experiments
