// An axis is a key of a config that may take several values. A point is one combination of the
// axes' values, and is stored as a JSON object.
#pragma once

#include <functional>

#include "experiments/entry.hpp"
#include "experiments/json.hpp"

namespace polytrig::experiments {

struct Axis {
  std::string name;
  /// Checks one value, and converts it for the record.
  std::function<Json(const Entry&)> read;
  /// Whether it describes the input. Points with the same input share one Bench and its baselines.
  bool of_input = false;
  Json usual;  ///< The default value or list of values. Null if there is none.
};

Axis choice_axis(std::string name, std::vector<std::string> words);
Axis flag_axis(std::string name);
Axis integer_axis(std::string name, long long lo, long long hi);
Axis number_axis(std::string name, double lo, double hi);

/// Text in any letter case. `check` throws InputError for a value that is misspelt.
Axis word_axis(std::string name, std::function<void(const std::string&)> check);

/// These return the axis with `usual` or `of_input` set.
Axis with_usual(Json value, Axis axis);
Axis input_axis(Axis axis);

/// The axes, followed by fmad, ftz, prec-div, prec-sqrt and use_fast_math.
std::vector<Axis> with_compiler_flags(std::vector<Axis> axes);

/// The compiler flags that the point sets, as options for nvcc or NVRTC.
std::vector<std::string> compiler_options(const Json& point);

}  // namespace polytrig::experiments
