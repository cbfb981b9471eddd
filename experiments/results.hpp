// results.jsonl: one record a line. docs/experiments.md describes the fields.
#pragma once

#include <filesystem>
#include <vector>

#include "experiments/json.hpp"

namespace polytrig::experiments {

constexpr int kResultsFormat = 1;

inline bool succeeded(const Json& record) { return record.at("status") == "ok"; }

/// A point whose error is only modelled succeeds without a time.
inline bool is_timed(const Json& record) { return succeeded(record) && record.contains("time_ms"); }

/// The records of a results file, or of the one in a folder. A last line that a kill cut short is
/// left out. Throws InputError, naming the line, for any other damage or a later format.
std::vector<Json> read_results(const std::filesystem::path& path);

/// The folder of one run. Whenever the process dies, each finished record is in one of its files.
class ResultsFolder {
 public:
  /// Makes the folder and locks it while this object lives. Throws InputError if another run has
  /// it.
  explicit ResultsFolder(std::filesystem::path folder);

  /// The record with this key that an earlier run left, if its side file is still there too.
  [[nodiscard]] std::optional<Json> find(const std::string& key) const;

  /// Makes sure that find() never again returns the present record with this key, in this process
  /// or a later one. The next keep_only() moves it to superseded.jsonl, marked as retired.
  void retire(const std::string& key);

  /// Rewrites results.jsonl to hold only these records. Its other successful records move to
  /// superseded.jsonl, where find() still sees them. Returns how many moved.
  int keep_only(const std::vector<Json>& records);

  /// Returns when the record is on the disk.
  void append(const Json& record);

  /// What a search of the point with this key has left for the next. Empty if there is nothing.
  /// retire() drops them.
  [[nodiscard]] std::string notes(const std::string& key) const;
  void keep_notes(const std::string& key, std::string_view notes) const;

  void write_table(const std::vector<Json>& records) const;

  /// Writes a file below the folder, whole or not at all.
  void write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path folder_;
  std::shared_ptr<std::FILE> lock_;
  std::map<std::string, Json> current_, superseded_;
  bool superseded_changed_ = false;
};

}  // namespace polytrig::experiments
