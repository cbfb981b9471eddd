// All the forms that the search tries for a function.
#pragma once

#include <vector>

#include "kernels/families/program_form.hpp"

namespace polytrig::kernels {

/// Those of its family and, on a short range, single polynomials. An expression has single
/// polynomials and rationals on any range, forms with flat tails, and forms built on the named
/// functions in it.
std::vector<ProgramForm> forms_for(const Setting& setting);

}  // namespace polytrig::kernels
