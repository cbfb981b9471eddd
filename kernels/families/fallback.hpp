// Sine and cosine of any input, for those that are too large for a fast reduction.
#pragma once

#include <string>

#include "kernels/families/function_spec.hpp"
#include "kernels/program/interpret.hpp"

namespace polytrig::kernels {

/// The part of the fallback that follows its exact reduction, with polynomials whose relative error
/// is at most `accuracy`, as far as that makes a difference. It works in the next wider type, or
/// for f64 with compensation.
Program fallback_program(const FunctionSpec& spec, double accuracy);

/// Statements that reduce `x` exactly, and the program's arguments in terms of them.
struct FallbackCall {
  std::string definitions;  ///< What the statements need at file scope.
  std::string statements;
  std::string arguments;
  int issue_slots = 0;  ///< About as many as the statements take.
};

/// For f32 and f64. The halves are small enough to be widened and passed as they are.
FallbackCall fallback_call(const FunctionSpec& spec);

/// For f64, what those statements pass to the program: a row for each of its parameters. In radians
/// the angle is the same to about 100 bits, but may be split differently.
Results fallback_arguments(const FunctionSpec& spec, std::span<const double> inputs);

}  // namespace polytrig::kernels
