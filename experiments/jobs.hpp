// Prepares a config's points for measuring. A job is one point, with the trial that runs it and the
// record that describes it.
#pragma once

#include <memory>

#include "experiments/config.hpp"

namespace polytrig::experiments {

// NOLINTNEXTLINE(bugprone-exception-escape): a JSON value allocates while it is destroyed.
struct Job {
  /// Until the point is measured, it holds only the key, parameters and provenance.
  Json record;
  std::unique_ptr<Trial> trial;  ///< Null once the record is final.

  [[nodiscard]] std::string key() const { return record["key"]; }

  /// Calls `step`. If that throws, the record becomes final, as skipped or failed with the reason.
  void attempt(const std::function<void()>& step);
};

/// The points of a config that share an input.
// NOLINTNEXTLINE(bugprone-exception-escape): a JSON value allocates while it is destroyed.
struct Group {
  Json input;
  std::vector<std::size_t> points;  ///< Indices into Config::points.
};

std::vector<Group> group_by_input(const Config& config);

/// A group's input, loaded, with a job for each of its points. The bench is declared first so that
/// it is destroyed after its trials.
struct LoadedGroup {
  std::unique_ptr<Bench> bench;  ///< Null if the whole group is skipped.
  /// Not those that are skipped.
  std::vector<std::pair<std::string, std::unique_ptr<Trial>>> baselines;
  std::vector<Job> jobs;
};

/// `conditions` is a conditions_hash. Throws InputError for a bad input or baseline.
std::unique_ptr<LoadedGroup> load_group(const Config& config, const Group& group, Device device,
                                        const std::string& conditions);

}  // namespace polytrig::experiments
