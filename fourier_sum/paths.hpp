// A path is one way from a phase to a sine and a cosine. To add one, write a function that
// returns its PathCode, and put it in the list in paths.cpp.
#pragma once

#include <limits>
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
};

struct PathCode {
  std::string definitions;  ///< Source text, for global scope.
  std::string type;         ///< The name of the path's type, within polytrig::fourier_sum.
  /// About how many clocks of a warp scheduler one pair of a voxel and a sample takes. It only
  /// guides the default shares.
  double issue_clocks = 0;
  int table_bytes = 0;
  double max_phase_turns = std::numeric_limits<double>::infinity();
  /// The most that a sine or cosine is off, given an exact phase. Infinite if that is not known.
  double max_error = std::numeric_limits<double>::infinity();
  /// How many more roundings a float phase suffers in being converted to the path's unit of angle.
  int unit_roundings = 0;
};

/// The most that rounding to a float changes a number, relative to that number.
constexpr double kFloatRounding = 0x1p-24;

enum class PathKind {
  function,    ///< Its type is a struct as in skeletons/functions.cuh.
  float_path,  ///< As in skeletons/calls.cuh.
  half_path,   ///< As in skeletons/half_worker.cuh; it always runs on the tensor cores.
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
};

const std::vector<Path>& all_paths();

/// Throws InputError, listing the methods.
const Path& find_path(std::string_view name);

/// Throws InputError unless the path takes this parameter.
void check_parameter(const Path& path, const PathParameter& parameter);

}  // namespace polytrig::fourier_sum
