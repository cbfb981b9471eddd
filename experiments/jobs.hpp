// Points made ready for measuring: each with its trial, its key and the opening of its record.
#pragma once

#include <memory>

#include "experiments/config.hpp"

namespace polytrig::experiments {

// NOLINTNEXTLINE(bugprone-exception-escape): a JSON value allocates while it is destroyed.
struct Job {
  Json record;                   ///< Until it is measured: what identifies it, and its provenance.
  std::unique_ptr<Trial> trial;  ///< Null once the record is final.

  [[nodiscard]] std::string key() const { return record["key"]; }

  /// Calls `step`. If that throws, the record becomes final, as skipped or failed with the reason.
  void attempt(const std::function<void()>& step);
};

/// The points of a config that share an input.
// NOLINTNEXTLINE(bugprone-exception-escape): a JSON value allocates while it is destroyed.
struct Group {
  Json input;
  std::vector<std::size_t> points;  ///< Positions in the config's.
};

std::vector<Group> group_by_input(const Config& config);

/// A group's input, loaded, with a job for each of its points. Members die last to first, so the
/// bench outlives its trials.
struct LoadedGroup {
  std::unique_ptr<Bench> bench;  ///< Null if the whole group is skipped.
  std::vector<std::pair<std::string, std::unique_ptr<Trial>>> baselines;  ///< Those that apply.
  std::vector<Job> jobs;
};

/// `conditions` is a conditions_hash. Throws InputError for a bad input or baseline.
std::unique_ptr<LoadedGroup> load_group(const Config& config, const Group& group, Device device,
                                        const std::string& conditions);

}  // namespace polytrig::experiments
