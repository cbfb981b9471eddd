#include "experiments/results.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "experiments/csv.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace polytrig::experiments {
namespace {

constexpr const char* kResultsFile = "results.jsonl";
constexpr const char* kTableFile = "results.csv";
constexpr const char* kSupersededFile = "superseded.jsonl";
constexpr const char* kRetired = "retired";
constexpr std::string_view kRecordOpening = R"({"format":)";

std::shared_ptr<std::FILE> open_to_append(const std::filesystem::path& path) {
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr) fail_on("write", path, errno);
  return {file, [](std::FILE* done) { std::fclose(done); }};
}

/// Why this is not a valid record, or an empty string if it is one.
std::string record_fault(const Json& record) {
  const char* foreign = "this is not a record of polytrig run";
  try {
    if (record.at("format") != kResultsFormat) {
      return fmt::format("its format is {}, and this polytrig reads format {}",
                         json_line(record["format"]), kResultsFormat);
    }
    for (const char* name : {"experiment", "workload", "key", "status"}) {
      if (!record.at(name).is_string()) return foreign;
    }
    if (!record.at("parameters").is_object() || !record.at("provenance").is_object())
      return foreign;
    if (!succeeded(record)) return "";
    const bool is_whole = is_timed(record) ? summary_from(record.at("time_ms")).median > 0
                                           : record.at("errors").at("how") == "modelled";
    return is_whole ? "" : foreign;
  } catch (const Json::exception&) {
    return foreign;
  }
}

std::map<std::string, Json> records_by_key(const std::filesystem::path& file) {
  std::map<std::string, Json> records;
  if (!exists(file)) return records;
  for (const Json& record : read_results(file)) records[record["key"]] = record;
  return records;
}

std::string notes_file(const std::string& key) { return "notes/" + key + ".json"; }

}  // namespace

std::vector<Json> read_results(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path file = is_directory(path, ignored) ? path / kResultsFile : path;
  const std::vector<std::string> lines = split(read_file(file), '\n');
  std::vector<Json> records;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].empty()) continue;
    Json record = parse_json(lines[i]);
    const bool is_torn = record.is_discarded() && i + 1 == lines.size() &&
                         kRecordOpening.starts_with(lines[i].substr(0, kRecordOpening.size()));
    if (is_torn) break;
    if (const std::string fault = record_fault(record); !fault.empty()) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), i + 1, fault));
    }
    records.push_back(std::move(record));
  }
  return records;
}

ResultsFolder::ResultsFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  create_directories(folder_, error);
  if (error) fail_on("create", folder_, error.value());

  // The system drops this lock when the process ends, however it ends.
  lock_ = open_to_append(folder_ / ".lock");
  if (::flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) fail_on("lock", folder_, errno);
    throw InputError(fmt::format("another polytrig run is using '{}'", folder_.string()));
  }
  const std::filesystem::path table = folder_ / kTableFile;
  if (exists(table) && !exists(folder_ / kResultsFile) && !is_results_csv(read_file(table))) {
    throw InputError(fmt::format("'{}' is not from polytrig run; move it, or choose another folder",
                                 table.string()));
  }
  require_writable(folder_ / kResultsFile);
  current_ = records_by_key(folder_ / kResultsFile);
  superseded_ = records_by_key(folder_ / kSupersededFile);
}

std::optional<Json> ResultsFolder::find(const std::string& key) const {
  const auto& records = current_.contains(key) ? current_ : superseded_;
  const auto found = records.find(key);
  if (found == records.end() || found->second.contains(kRetired)) return std::nullopt;
  for (const Json& field : found->second) {
    const bool is_side_file =
        field.is_string() && plain_text(field).find('/' + key) != std::string::npos;
    if (is_side_file && !exists(folder_ / plain_text(field))) return std::nullopt;
  }
  return std::make_optional(found->second);
}

std::string ResultsFolder::notes(const std::string& key) const {
  return exists(folder_ / notes_file(key)) ? read_file(folder_ / notes_file(key)) : "";
}

void ResultsFolder::keep_notes(const std::string& key, std::string_view notes) const {
  write(notes_file(key), notes);
}

void ResultsFolder::retire(const std::string& key) {
  std::filesystem::remove(folder_ / notes_file(key));
  if (current_.contains(key)) current_[key][kRetired] = true;
  if (superseded_.contains(key)) {
    superseded_[key][kRetired] = true;
    superseded_changed_ = true;
  }
}

int ResultsFolder::keep_only(const std::vector<Json>& records) {
  std::map<std::string, Json> kept;
  std::string text;
  for (const Json& record : records) {
    kept[record["key"]] = record;
    text += json_line(record) + '\n';
  }
  int moved = 0;
  for (const auto& [key, record] : current_) {
    if (!succeeded(record) || kept.contains(key)) continue;
    superseded_[key] = record;
    ++moved;
  }
  if (std::exchange(superseded_changed_, false) || moved > 0) {
    std::string archive;
    for (const auto& [key, record] : superseded_) archive += json_line(record) + '\n';
    write(kSupersededFile, archive);
  }
  write(kResultsFile, text);
  current_ = std::move(kept);
  return moved;
}

void ResultsFolder::append(const Json& record) {
  const std::filesystem::path path = folder_ / kResultsFile;
  const std::shared_ptr<std::FILE> file = open_to_append(path);
  if (std::fputs((json_line(record) + '\n').c_str(), file.get()) < 0 ||
      std::fflush(file.get()) != 0 || ::fsync(fileno(file.get())) != 0) {
    fail_on("write", path, errno);
  }
  current_[record["key"]] = record;
}

void ResultsFolder::write_table(const std::vector<Json>& records) const {
  write(kTableFile, results_csv(records));
}

void ResultsFolder::write(const std::string& name, std::string_view bytes) const {
  std::error_code ignored;
  create_directories((folder_ / name).parent_path(), ignored);
  write_file(folder_ / name, bytes);
}

}  // namespace polytrig::experiments
