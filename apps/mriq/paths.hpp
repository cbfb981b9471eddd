// A path is one way from a phase to a sine and a cosine. To add one, write its code function and
// put it in the list in paths.cpp.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/families/reduction.hpp"

namespace polytrig::apps::mriq {

struct PathRequest {
  std::string parameter;
  Period reduction;
  std::string identifier;  ///< A name that the definitions may take.
  Rounding rounding = Rounding::rn;
};

struct PathCode {
  std::string definitions;  ///< For global scope.
  std::string type;         ///< Within polytrig::apps::mriq.
  /// About how long a pair holds a warp scheduler, in clocks. It only guides the default shares.
  double issue_clocks = 0;
  int table_bytes = 0;
  double max_phase_turns = std::numeric_limits<double>::infinity();
  /// The most that a sine or cosine is off, given an exact phase. Infinite if that is not known.
  double max_error = std::numeric_limits<double>::infinity();
  /// How much the path's unit of angle adds to a float phase's error, in roundings of the phase.
  int unit_roundings = 0;
};

/// The most that rounding to a float changes a number, as a part of it.
constexpr double kFloatRounding = 0x1p-24;

enum class PathKind {
  function,    ///< Its type is a struct as in skeletons/functions.cuh.
  float_path,  ///< As in skeletons/calls.cuh.
  half_path,   ///< As in skeletons/half_worker.cuh; it always runs on the tensor cores.
};

struct Path {
  std::string_view name;
  /// Throws InputError for a bad parameter.
  PathCode (*code)(const PathRequest&);
  PathKind kind = PathKind::function;
  std::string_view parameter;  ///< What follows the colon, for messages; empty if nothing does.
  std::string_view default_parameter;
  std::string_view gpu_part;  ///< What it needs of a GPU; empty if it also runs on the CPU.
  /// It stands for hardware that does not exist: its error is modelled, and its time is not the
  /// hardware's.
  bool is_model = false;
};

const std::vector<Path>& all_paths();

/// Throws InputError, listing the methods.
const Path& find_path(std::string_view name);

}  // namespace polytrig::apps::mriq
