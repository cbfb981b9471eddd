// From a program to source text that is C99, C++ and CUDA at once.
#pragma once

#include <string>
#include <string_view>

#include "kernels/program/program.hpp"

namespace polytrig::kernels {

/// "float", "double" or "__half2".
std::string_view type_name(Type type);

/// What ends the names of the prelude's functions for `type`, as f ends fmaf.
std::string_view type_suffix(Type type);

/// The function that source text calls for a step.
std::string callee_name(Operation operation, Type type, Rounding rounding);

/// `value` as a constant in source text. That of a double uses a macro from the prelude.
std::string literal(double value, Type type);

/// The text of a file in kernels/program/skeletons.
const std::string& function_skeleton(std::string_view name);

/// The prelude: the small helper functions that emitted steps of `type` call. It has an include
/// guard, so several headers can share a file.
std::string prelude(Type type);

/// The helpers that the program needs beyond those of its type's prelude.
std::string further_prelude(const Program& program);

/// Whether the program has an operation that only a GPU has.
bool needs_cuda(const Program& program);

/// `T name(parameters)` for one result, `void name(parameters, T *sine, T *cosine)` for two.
std::string signature(std::string_view name, std::string_view parameters, Type type, int results,
                      bool cuda_only);

/// The definition of a function whose parameters are the program's inputs.
std::string function_source(const Program& program, std::string_view name);

/// Defines `name` as callers see it. If the program has a caller_type, its steps become the
/// function `inner_name`, and `name` wraps the prologue and the conversions around that.
std::string source_for_callers(const Program& program, std::string_view name,
                               std::string_view inner_name, bool cuda_only);

}  // namespace polytrig::kernels
