// A path is one way from a phase to a sine and a cosine. To add one, write a function that
// returns its PathCode, and put it in the list in paths.cpp.
#pragma once

#include <limits>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/families/reduction.hpp"

namespace polytrig::fourier_sum {

/// What follows the colon in a path's spelling, such as the 7 of "poly:7". It is still the string
/// that release 0.1 had here; assign a whole new value to change it.
struct PathParameter : std::string {
  PathParameter() = default;
  PathParameter(const std::string& text);
  PathParameter(const char* text) : PathParameter(std::string(text)) {}

  std::optional<int> degree;  ///< Set if the text is a whole number.
};

struct PathRequest {
  PathParameter parameter;
  Period reduction;
  std::string identifier;  ///< A name that the definitions may take.
  Rounding rounding = Rounding::rn;
  int axes = 3;
  double phase_turns = 0;  ///< The range that a path should hold, if it can adapt.
  bool has_double_phases = false;
  bool needs_text = true;  ///< Without it, PathCode has only its numbers, and no solver runs.
};

struct PathCode {
  std::string definitions;  ///< Source text, for global scope.
  std::string type;         ///< The name of the path's type, within polytrig::fourier_sum.
  /// About how many clocks of a warp scheduler one pair of a voxel and a sample takes, with
  /// phases from the tensor cores and one real weight.
  double issue_clocks = 0;
  int table_bytes = 0;
  double max_phase_turns = std::numeric_limits<double>::infinity();
  /// The most that a sine or cosine is off, given an exact phase. Infinite if that is not known.
  double max_error = std::numeric_limits<double>::infinity();
  /// How many more roundings a float phase suffers in being converted to the path's unit of angle.
  int unit_roundings = 0;

  /// The RMS error of exp(i phase) over a turn, given an exact phase. 0 stands for max_error.
  double rms_error = 0;
  /// For how many clocks a warp's pair holds these units, per scheduler that shares them.
  double sfu_clocks = 0, shared_clocks = 0;
  int double_operations = 0;

  /// The rest is for half paths. See gpu/skeletons/matrix_worker.cuh and half_phases.cuh.
  int words = 1;
  bool is_split = false;  ///< Its two words reach a float's accuracy, so the weights must too.
  bool corrects_in_bytes = false;  ///< Its second words are 8-bit floats, which takes wgmma.
  double units_per_turn = 2 * std::numbers::pi;
  bool is_fixed_point = false;
  bool converts_phases = false;  ///< To integers, with an instruction of its own.
  bool reads_double_phases = false;
  int turn_grid = 0;
  int sfu_eighths = 0;  ///< Of the pairs, which escape a table's error. rms_error leaves this out.
};

/// The most that rounding to a float changes a number, relative to that number.
constexpr double kFloatRounding = 0x1p-24;
constexpr double kHalfRounding = 0x1p-11;

/// Shared memory serves one pass of 128 bytes a clock, and four schedulers take turns at it.
constexpr double kSharedPassClocks = 4;

/// An FMA of three registers can hold its scheduler for a second clock.
constexpr double kFloatPathSlowdown = 1.1;

/// The RMS error of a unit vector whose two parts are rounded to halves.
constexpr double kHalfVectorError = 1.8e-4;

enum class PathKind {
  function,     ///< Its type is a struct as in skeletons/functions.cuh.
  float_path,   ///< As in gpu/skeletons/phasor.cuh.
  half_path,    ///< As in gpu/skeletons/matrix_worker.cuh; it always runs on the tensor cores.
  double_path,  ///< As in gpu/skeletons/phasor.cuh; its phases and sums are doubles too.
  polar_path,   ///< As in gpu/skeletons/polar_worker.cuh, with one column and phases=dmma.
};

/// The degrees that a path takes: lowest, lowest + step, and so on up to highest.
struct Degrees {
  int lowest = 0, highest = 0, step = 1;
};

struct Path {
  std::string_view name;
  /// May run the minimax solver. The parameter must have passed check_parameter().
  PathCode (*code)(const PathRequest&);
  PathKind kind = PathKind::function;
  std::string_view parameter;  ///< What follows the colon, for messages; empty if nothing does.
  std::string_view default_parameter;
  std::string_view gpu_part;  ///< What it needs of a GPU; empty if it also runs on the CPU.
  /// It stands for hardware that does not exist: its error is modelled, and its time is not the
  /// hardware's.
  bool is_model = false;
  std::optional<Degrees> degrees{};  ///< Set if its parameter is a degree.

  /// A double phase must be converted for it.
  [[nodiscard]] bool takes_float_phases() const {
    return kind == PathKind::function || kind == PathKind::float_path;
  }
};

const std::vector<Path>& all_paths();

/// Throws InputError, listing the methods.
const Path& find_path(std::string_view name);

/// Throws InputError unless the path takes this parameter.
void check_parameter(const Path& path, const PathParameter& parameter);

}  // namespace polytrig::fourier_sum
