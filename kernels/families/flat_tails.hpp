// Functions that run into straight lines, as tanh, erf and the activations of neural networks do.
#pragma once

#include <vector>

#include "kernels/families/program_form.hpp"

namespace polytrig::kernels {

/// Forms that subtract the asymptotes, approximate what is left on either side of 0 until it is
/// flat, and take a constant beyond. A line plus an even function needs no such tail in its range.
std::vector<ProgramForm> flat_tail_forms(const Setting& setting);

}  // namespace polytrig::kernels
