// From an error budget to a C header with the cheapest function that keeps it. This is
// `polytrig generate`, which docs/generating.md describes.
//
//   const GenerateRequest request{.function = "sin", .max_error = "1e-4", .range = "-pi:pi"};
//   const std::string text = generate(request, choose_device("auto")).header;
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "polytrig/verify.hpp"

namespace polytrig {

/// Portable code is polynomials alone. For CUDA, the special-function unit competes with them.
enum class CodeTarget { portable, cuda };

/// The options of `polytrig generate`. Set either a degree or one budget. Numbers that are given as
/// text may be constant expressions, such as "2^-20".
struct GenerateRequest {
  std::string function;  ///< A name such as "sin" or "atan2", or an expression in x.
  std::optional<int> degree;
  std::optional<std::string> max_error, max_ulp;
  std::optional<std::string> range;  ///< "LO:HI"
  Unit unit = Unit::radians;
  Type type = Type::f32;
  CodeTarget target = CodeTarget::portable;
  Rounding rounding = Rounding::rn;
  std::optional<Period> reduction;
  bool guarantee = false;  ///< Demands the Properties under any budget.
  bool mix = false;        ///< Adds a helper that shares calls with the special-function unit.
  std::optional<std::string> name;
  std::optional<std::string> max_rel_error;  ///< A third kind of budget.
  std::vector<std::string> exact;    ///< Inputs at which the result must be correctly rounded.
  std::optional<std::string> bound;  ///< "LO:HI", which no result may pass.
};

/// One of the functions that the search compared. Together they show what error more or fewer
/// operations would give.
struct Alternative {
  std::string method;
  Cost cost;
  double error = 0;  ///< In the budget's metric. On a sample, except for the chosen one.
  bool chosen = false;
};

struct GeneratedHeader {
  std::string header;  ///< The text of the file.
  Contract contract;   ///< Its errors are as they were measured, not rounded up.
  std::vector<Alternative> table;
  std::string advice;  ///< Empty unless one of CUDA's own functions is as fast.
};

/// `device` runs the checks; the header does not depend on it. Throws InputError for a bad request
/// and CheckFailed for a budget that cannot be met.
GeneratedHeader generate(const GenerateRequest& request, Device device,
                         const Progress& progress = ignore_progress);

}  // namespace polytrig
