// The forms of an expression.
#pragma once

#include <vector>

#include "kernels/families/program_form.hpp"

namespace polytrig::kernels {

/// Forms that compute an expression as it is written, with a form of each named function in it.
std::vector<ProgramForm> composite_forms(const Setting& setting);

}  // namespace polytrig::kernels
