// Runs a config. Every point that its results folder lacks is compiled, measured and appended.
#pragma once

#include "experiments/config.hpp"
#include "polytrig/experiment.hpp"

namespace polytrig::experiments {

using polytrig::GpuLost;

struct RunRequest {
  std::filesystem::path folder;
  bool keep_failures = false;  ///< Otherwise points that failed before are tried again.
  bool fresh = false;          ///< Measures every point, whatever the folder holds.
};

struct RunReport {
  std::vector<Json> records;  ///< One for each point, as results.jsonl now has them.
  int reused = 0;
  int superseded = 0;  ///< Earlier measurements that are no longer among the records.
  std::string conclusion;
};

/// How many of the records are "ok", "skipped" or "failed".
int count_status(const RunReport& report, const char* status);

/// results/NAME, for an experiment of any name.
std::filesystem::path usual_results_folder(std::string name);

/// The folder that was asked for, or else $POLYTRIG_DATA_DIR. Throws InputError if the former is no
/// folder.
std::filesystem::path choose_data_folder(const std::optional<std::string>& asked);

/// Throws InputError, before anything is measured, if an input is bad or the folder is in use.
RunReport run_experiment(const Config& config, const RunRequest& request,
                         const Progress& progress = ignore_progress);

}  // namespace polytrig::experiments
