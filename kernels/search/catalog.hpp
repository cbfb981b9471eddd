// The shapes that the search tries.
#pragma once

#include <vector>

#include "kernels/families/program_form.hpp"
#include "kernels/search/request.hpp"

namespace polytrig::kernels {

/// Every shape that the goal allows and that can cover the setting's domain, simplest first.
std::vector<ProgramForm> forms_for(const Goal& goal, const Setting& setting);

}  // namespace polytrig::kernels
