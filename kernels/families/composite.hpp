// The forms of an expression.
#pragma once

#include <vector>

#include "kernels/families/program_form.hpp"
#include "kernels/families/terms.hpp"

namespace polytrig::kernels {

/// Forms that compute an expression as it is written, with a form of each named function in it.
std::vector<ProgramForm> composite_forms(const Setting& setting);

/// A clause on why these terms are not built as written; empty if they are.
std::string why_not_composed(const std::vector<Term>& terms);

}  // namespace polytrig::kernels
