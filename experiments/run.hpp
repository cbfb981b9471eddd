// Runs a config. Every point that its results folder lacks is compiled, measured and appended.
#pragma once

#include "experiments/config.hpp"
#include "polytrig/progress.hpp"

namespace polytrig::experiments {

/// A point's kernel faulted, which leaves this process's CUDA context unusable. The point is
/// recorded as failed. A new process that sets `keep_failures` goes on with the next one.
class GpuLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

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

/// Throws InputError, before anything is measured, if an input is bad or the folder is in use.
RunReport run_experiment(const Config& config, const RunRequest& request,
                         const Progress& progress = ignore_progress);

}  // namespace polytrig::experiments
