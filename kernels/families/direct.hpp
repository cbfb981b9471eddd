// Any function on its range, by one polynomial or rational and no reduction.
#pragma once

#include <vector>

#include "kernels/families/program_form.hpp"

namespace polytrig::kernels {

/// Polynomials about 0, about the middle of the range and about a root, with the powers that the
/// function's symmetry there allows.
std::vector<ProgramForm> direct_forms(const Setting& setting);

/// The same with a quotient of two polynomials, for a function with one result.
std::vector<ProgramForm> rational_forms(const Setting& setting);

}  // namespace polytrig::kernels
