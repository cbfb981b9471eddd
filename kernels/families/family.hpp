// One record for each function that `generate` knows. The search, the checks and the header read
// all that is particular to a function from here. CONTRIBUTING.md says how to add one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/families/function.hpp"
#include "kernels/families/program_form.hpp"
#include "polytrig/verify.hpp"

namespace polytrig::kernels {

/// What --unit applies to. A function whose argument is an angle repeats after one turn.
enum class Angle { none, argument, result };

/// Result number `result` at `x` is exactly `value`, with its sign if that is a zero.
struct SpecialValue {
  double x = 0, value = 0;
  int result = 0;
  /// If set, the value is optional, and the header reports this property as holding or not.
  std::optional<bool> Properties::*property = nullptr;
  double second = 0;  ///< The second argument, where there are two.
};

/// The finite inputs at which the true value is a finite number of the type, and the results at the
/// other finite ones, unless they are special values.
struct Domain {
  double lo = -INFINITY, hi = INFINITY;
  double below = NAN, above = NAN;
};

/// A function of CUDA's that a user could call instead.
struct Rival {
  std::string name;
  Type type = Type::f32;
  Cost cost;  ///< On the paths of ordinary inputs, as nvcc 13 compiles it for sm_90.
  /// The CUDA programming guide promises an error of at most the larger of these two.
  double max_ulp = 0, max_error = 0;
  double ulp_slope = 0;  ///< The first of them grows by this times |x|.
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
  /// For any other periodic function, its formula a quarter turn on. It repeats after half a turn.
  std::string odd_quadrant_formula;
  /// For each result, the C library's function for doubles that `verify` compares it with.
  std::vector<std::string> library;
  std::vector<Rival> rivals;  ///< `generate` names those that are as fast as its header.

  bool needs_range = true;  ///< False if the forms and the fallback together cover every input.
  Domain (*domain)(const FunctionSpec& spec) = nullptr;
  /// They must include the results at the infinities, unless it needs a range.
  std::vector<SpecialValue> (*special_values)(const FunctionSpec& spec) = nullptr;
  std::optional<ResultBound> bound;  ///< No result may pass it.
  /// Inputs in [2^exponent, 2^(exponent + 1)) that are unusually hard. Every sample holds them.
  std::vector<double> (*hard_inputs)(Unit unit, Type type, int exponent) = nullptr;

  /// The ways to compute it that the search tries beside single polynomials, simplest first.
  std::vector<ProgramForm> (*forms)(const Setting& setting) = nullptr;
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
inline bool takes_pair(const FunctionSpec& spec) { return family_of(spec).arguments.size() == 2; }

/// The spec's own family if it has a name. For an expression that spells a named function, as 2^x
/// does, that function's. Otherwise null.
const Family* equivalent_family(const FunctionSpec& spec);

/// The bound that users expect of the function, such as 0 to 1 for the sigmoid.
std::optional<ResultBound> natural_bound(const FunctionSpec& spec);

/// The spec with its domain cut down to the finite inputs that have a finite true value. Errors are
/// measured there; everywhere else the result is fixed_value().
FunctionSpec finite_part(FunctionSpec spec);
double fixed_value(const FunctionSpec& spec, double x);

/// The family's special values in the spec's domain.
std::vector<SpecialValue> special_values_of(const FunctionSpec& spec);

/// An expression for an angle in radians, converted to `unit`.
std::string in_unit(const std::string& radians, Unit unit);

/// The true value of each result as an expression in x, in the spec's unit.
std::vector<std::string> formulas_of(const FunctionSpec& spec);

/// Of one result at x plus `quadrant` quarter turns. For the function of atan2's ratio, quadrant 1
/// is that of negative x. For any other function that is not periodic, it must be 0.
std::string formula_in_quadrant(const FunctionSpec& spec, int result, int quadrant);

/// `formula` with another expression in the place of x.
std::string with_x_as(const std::string& formula, const std::string& replacement);

}  // namespace polytrig::kernels
