// How a function of two arguments is checked as a function of one.
//
// atan2's steps see their arguments only through their signs, which of them is larger, and the
// rounded ratio t of the smaller to the larger. So the result for any pair is, but for its sign,
// the result for (|t|, +-1) or for (1, +-t), where t takes the sign of x. The pair's true ratio is
// within a known distance of t, and the arctangent's slope turns that into a distance between true
// values. Adding it to the error at each t, from -1 to 1, bounds the error of every pair.
#pragma once

#include <optional>

#include "kernels/families/family.hpp"
#include "kernels/program/arithmetic.hpp"

namespace polytrig::kernels {

struct Ratio {
  Operand y, x;
  Operand t;      ///< The smaller magnitude over the larger: 0 for two zeros, 1 for two infinities.
  Operand steep;  ///< Whether |y| > |x|.
};

/// Makes the inputs y and x, and their ratio for any two numbers of the spec's domain.
Ratio take_ratio(ProgramBuilder& builder, const FunctionSpec& spec, Division division);

/// Which steps of an atan2's program are those of its ratio.
Ratio ratio_in(const Program& program, const FunctionSpec& spec);

/// The t of a finite pair, as an IEEE quotient gives it, with the sign of x.
double rounded_ratio(double y, double x, Type type);

/// The function of t. Its two results are atan2(|t|, +-1) and atan2(1, t).
const Family& ratio_family();
inline bool is_of_ratio(const FunctionSpec& spec) { return spec.function == ratio_family().name; }

/// What samples, sweeps and proofs run over: for atan2 the function of t, and otherwise `spec`.
FunctionSpec checked_spec(const FunctionSpec& spec);

/// The program for that. It is empty if atan2's program uses its arguments in any other way than
/// the argument above allows.
std::optional<Program> checked_program(const Program& program, const FunctionSpec& spec);

}  // namespace polytrig::kernels
