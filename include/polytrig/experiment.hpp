// Running a config: a TOML file that names a workload and the settings to sweep. Each combination
// of settings is a point. This is `polytrig run`, which docs/experiments.md describes.
//
//   const ExperimentResult result = run_config({.config = "sweep.toml", .output = "results"});
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "polytrig/device.hpp"
#include "polytrig/progress.hpp"

namespace polytrig {

struct ExperimentRequest {
  std::string config;            ///< The path of a TOML file, or the name of a shipped config.
  std::filesystem::path output;  ///< The folder for the results. Empty means results/NAME.
  std::optional<Device> device;  ///< Overrides the config's.
  /// Where to look for input files that are not beside the config. The default is
  /// $POLYTRIG_DATA_DIR.
  std::optional<std::string> data_folder;
  bool fresh = false;          ///< Measures every point, even those that `output` already holds.
  bool keep_failures = false;  ///< Does not try again the points that failed in an earlier run.
};

struct ExperimentResult {
  std::filesystem::path results_file;  ///< results.jsonl. The same data is beside it as CSV.
  std::vector<std::string> records;    ///< That file's lines: a JSON object for each point.
  /// Each point counts as one of these. A reused point was measured by an earlier run.
  int measured = 0, reused = 0, skipped = 0, failed = 0;
  std::string conclusion;  ///< A recommendation in words, where the workload gives one.
};

/// A point's kernel faulted, and CUDA cannot be used again in this process. The point is recorded
/// as failed, unless it is a search that can do without the candidate at fault. A new process
/// continues from there if it sets `keep_failures`.
class GpuLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Measures the points that the output folder lacks, so the same call resumes a run that was
/// stopped. A point that fails is recorded, and the run goes on. Throws InputError, before anything
/// is measured, if the config or an input is bad, or another run is using the folder.
ExperimentResult run_config(const ExperimentRequest& request,
                            const Progress& progress = ignore_progress);

}  // namespace polytrig
