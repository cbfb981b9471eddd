// One record for each function that `generate` knows. The search, the checks and the header read
// all that is particular to a function from here. CONTRIBUTING.md says how to add one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/families/direct.hpp"
#include "kernels/families/function.hpp"
#include "polytrig/verify.hpp"

namespace polytrig::kernels {

/// What --unit applies to. A function whose argument is an angle repeats after one turn.
enum class Angle { none, argument };

/// Result number `result` at `x` is exactly `value`, with its sign if that is a zero.
struct SpecialValue {
  double x = 0, value = 0;
  int result = 0;
  /// If set, the value is optional, and the header reports this property as holding or not.
  std::optional<bool> Properties::*property = nullptr;
};

struct Family {
  std::string name;  ///< As the user types it. Empty for the family of all expressions.
  /// The reference: the true value of each result, as an expression in x, with angles in radians.
  std::vector<std::string> formulas;
  std::vector<std::string> arguments = {"x"};
  Angle angle = Angle::none;
  /// For a sinusoid, result r is sin(x + phases[r] quarter turns). The checks then use a reference
  /// that is exact for huge angles, in place of the formulas.
  std::vector<int> phases;
  /// For each result, the C library's function for doubles that `verify` compares it with.
  std::vector<std::string> library;

  bool needs_range = true;  ///< False if the forms and the fallback together cover every input.
  std::vector<SpecialValue> special_values;
  /// Inputs in [2^exponent, 2^(exponent + 1)) that are unusually hard. Every sample holds them.
  std::vector<double> (*hard_inputs)(Unit unit, Type type, int exponent) = nullptr;

  /// The ways to compute it that the search tries, simplest first.
  std::vector<ProgramForm> (*forms)(const Setting& setting) = direct_forms;
  /// For a domain that the forms cannot cover: a Function that lacks only its fast program. Its
  /// polynomials have a relative error of at most `accuracy`.
  std::optional<Function> (*fallback)(const FunctionSpec& spec, double accuracy) = nullptr;
};

/// Every function that has a name. The list is in list.cpp.
const std::vector<Family>& named_families();

/// The family of that name, or else that of expressions.
const Family& family_of(const FunctionSpec& spec);

inline bool is_named(const FunctionSpec& spec) { return !family_of(spec).name.empty(); }
inline bool has_unit(const FunctionSpec& spec) { return family_of(spec).angle != Angle::none; }
inline bool is_periodic(const FunctionSpec& spec) {
  return family_of(spec).angle == Angle::argument;
}
inline bool is_sinusoid(const FunctionSpec& spec) { return !family_of(spec).phases.empty(); }

/// The true value of each result as an expression in x, in the spec's unit.
std::vector<std::string> formulas_of(const FunctionSpec& spec);

/// Of one result at x plus `quadrant` quarter turns. That must be 0 unless the function is
/// periodic.
std::string formula_in_quadrant(const FunctionSpec& spec, int result, int quadrant);

/// `formula` with another expression in the place of x.
std::string with_x_as(const std::string& formula, const std::string& replacement);

}  // namespace polytrig::kernels
