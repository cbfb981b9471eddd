// What the runner needs of a workload. To add one, write a file in workloads/ that returns a
// Workload, and put it in the list in workloads/list.cpp.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "experiments/axis.hpp"
#include "polytrig/progress.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::experiments {

struct Config;

/// Thrown when a point, or a whole input, does not apply to this device or these files. The point
/// is then recorded as skipped. Any other exception records it as failed.
class Skip : public InputError {
 public:
  using InputError::InputError;
};

/// Thrown by a search when one of its candidates has made the GPU unusable. The point is not
/// recorded. A new process searches again, and is given the notes.
class SearchLost : public std::runtime_error {
 public:
  SearchLost(const std::string& reason, std::string for_next_search)
      : std::runtime_error(reason), notes(std::move(for_next_search)) {}

  std::string notes;
};

/// A file that belongs to one record. With the field "slice", it is stored as slices/KEY.EXTENSION
/// beside the results, and the record's "slice" holds that path.
struct SideFile {
  std::string field;
  std::string extension;
  std::string bytes;
};

// NOLINTNEXTLINE(bugprone-exception-escape): a JSON value allocates while it is destroyed.
struct Findings {
  /// "details", "errors", "registers" and whatever else the record should hold. A point that is not
  /// timed may give its own "time_ms", "energy_mj" and "power_w" here.
  Json fields;
  std::optional<SideFile> file;
  /// Time and energy are multiplied by this, so that points whose runs do different amounts of work
  /// can be compared.
  double scale = 1;
  std::optional<SideFile> log;    ///< What a simulator printed.
  std::optional<SideFile> patch;  ///< For the user's own files.
};

/// Runs one point. Its functions are called in this order, the last four only if no earlier record
/// can be reused.
class Trial {
 public:
  virtual ~Trial() = default;

  /// A hash of the code that the point compiles at run time. Empty if there is none.
  [[nodiscard]] virtual std::string source_hash() const { return ""; }

  /// Called in parallel with other trials' compile(), and never while anything is timed.
  virtual void compile() {}

  /// For a point that chooses its code by measuring. Nothing else uses the device meanwhile. It is
  /// not called for a baseline. `notes` are those of its last SearchLost, or empty.
  virtual void search(const std::string& /*notes*/, const Progress& /*progress*/) {}

  /// Runs the point once and checks its result. Nothing else uses the device meanwhile.
  virtual Findings examine() = 0;

  /// The work to be timed. Nothing if the point is only modelled.
  virtual std::optional<runtime::Contender> contender() = 0;
};

/// One loaded input, which makes the trials of all points that use it, and outlives them.
class Bench {
 public:
  virtual ~Bench() = default;

  [[nodiscard]] virtual std::string input_hash() const { return ""; }
  [[nodiscard]] virtual std::string compiler() const = 0;

  /// Called from several threads at once.
  virtual std::unique_ptr<Trial> trial(const Json& point) = 0;
};

struct Workload {
  std::string name;
  std::vector<Axis> axes;            ///< The input's axes come first. One axis must be "method".
  std::vector<std::string> options;  ///< Its keys that are not axes.
  /// The default methods that every point is compared with.
  std::vector<std::string> baselines;
  bool uses_gpu = true;

  /// Throws InputError for a fault in the options. May be null, as may `settle` and `conclude`.
  void (*check)(const Config& config) = nullptr;
  /// Removes the axes that do not affect a point, such as the degree of `sinf`, so that equal
  /// points are merged and measured once.
  void (*settle)(Json& point) = nullptr;
  /// `input` is a point with only the axes of the input.
  std::unique_ptr<Bench> (*open)(const Config& config, const Json& input, Device device) = nullptr;
  /// Returns the text that is printed at the end of a run. It may add files to the folder.
  std::string (*conclude)(const Config& config, const std::vector<Json>& records,
                          const std::filesystem::path& folder) = nullptr;
  /// Whether `open` heeds is_simulated(config). Its device is then the CPU, for the reference.
  bool can_simulate = false;
};

const std::vector<Workload>& all_workloads();

/// The version of the compiler that runtime/ uses for this device: NVRTC or the host compiler.
std::string runtime_compiler(Device device);

}  // namespace polytrig::experiments
