// What the runner needs of a workload. To add one, write a file in workloads/ that returns a
// Workload, and put it in the list in workloads/list.cpp.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "experiments/axis.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::experiments {

struct Config;

/// The point, or the whole bench, does not apply here. Anything else that a trial throws makes its
/// point a failure.
class Skip : public InputError {
 public:
  using InputError::InputError;
};

/// Stored as FIELDs/KEY.EXTENSION beside the results, whose line names it under FIELD.
struct SideFile {
  std::string field;
  std::string extension;
  std::string bytes;
};

// NOLINTNEXTLINE(bugprone-exception-escape): a JSON value allocates while it is destroyed.
struct Findings {
  /// "details", "errors", "registers" and whatever else the line should hold. A model may give
  /// its "time_ms", "energy_mj" and "power_w" here.
  Json fields;
  std::optional<SideFile> file;
  /// For points whose runs differ in their work: time and energy are recorded for this many runs.
  double scale = 1;
};

/// One point. Its functions are called in this order, and the last three only if it is measured.
class Trial {
 public:
  virtual ~Trial() = default;

  /// Of whatever code the point runs that is not part of the program itself.
  [[nodiscard]] virtual std::string source_hash() const { return ""; }

  /// Runs beside other trials' compile(), and never while anything is timed.
  virtual void compile() {}

  /// Runs the point once, with the device to itself.
  virtual Findings examine() = 0;

  /// Nothing for a model.
  virtual std::optional<runtime::Contender> contender() = 0;
};

/// One input, loaded. It outlives its trials.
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
  std::vector<Axis> axes;              ///< Those of the input first. One is "method".
  std::vector<std::string> options;    ///< Its other keys, at the top of a config.
  std::vector<std::string> baselines;  ///< Methods, unless the config names others.
  bool uses_gpu = true;

  /// Throws InputError for a fault in the options. May be null, as may `settle` and `conclude`.
  void (*check)(const Config& config) = nullptr;
  /// Drops the axes that have no bearing on a point, so that it is measured only once.
  void (*settle)(Json& point) = nullptr;
  /// `input` is a point with only the axes of the input.
  std::unique_ptr<Bench> (*open)(const Config& config, const Json& input, Device device) = nullptr;
  /// The last words of a run. It may add files to the folder.
  std::string (*conclude)(const Config& config, const std::vector<Json>& records,
                          const std::filesystem::path& folder) = nullptr;
};

const std::vector<Workload>& all_workloads();

/// NVRTC's version or the host compiler's: what kernels/runtime compiles with for this device.
std::string runtime_compiler(Device device);

}  // namespace polytrig::experiments
