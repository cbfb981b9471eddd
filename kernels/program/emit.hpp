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

/// One of a double needs the prelude.
std::string literal(double value, Type type);

/// The text of a file in kernels/program/skeletons.
const std::string& function_skeleton(std::string_view name);

/// The definitions that emitted functions of `type` rely on. They may be repeated in one file.
std::string prelude(Type type);

/// Whether the program has an operation that only a GPU has.
bool needs_cuda(const Program& program);

/// `T name(parameters)` for one result, `void name(parameters, T *sine, T *cosine)` for two.
std::string signature(std::string_view name, std::string_view parameters, Type type, int results,
                      bool cuda_only);

/// The definition of a function whose parameters are the program's inputs.
std::string function_source(const Program& program, std::string_view name);

}  // namespace polytrig::kernels
