// From source text back to a program, so that a header can be proved again from its own text.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/program/program.hpp"

namespace polytrig::kernels {

/// The program of the f32 or f64 function `name`, as function_source() wrote it. Blanks and
/// comments may differ. Gives nothing if the function is missing or holds anything else.
std::optional<Program> read_program(std::string_view text, std::string_view name, Type type);

}  // namespace polytrig::kernels
