// Forms that keep a small relative error where an expression as written would cancel.
#pragma once

#include "kernels/families/program_form.hpp"

namespace polytrig::kernels {

/// For a function that is close to x near 0, as expm1 is: a polynomial there, and elsewhere the
/// forms that `farther` gives for the rest of the range.
std::vector<ProgramForm> forms_with_polynomial_near_zero(
    const Setting& setting, const std::function<std::vector<ProgramForm>(const Setting&)>& farther);

/// erfc as a power of two, which follows its tail down to 0.
std::vector<ProgramForm> erfc_forms(const Setting& setting);

/// 2^polynomial, if the function keeps its sign and spans many octaves.
std::vector<ProgramForm> power_of_two_forms(const Setting& setting);

}  // namespace polytrig::kernels
