// The functions of CUDA's and C's libraries that generated ones compete with.
#pragma once

#include <vector>

#include "apps/calls/callee.hpp"

namespace polytrig::apps::calls {

/// The exponent of powf and the dividend of a division. It is neither whole nor a power of two,
/// for which the libraries might take short cuts.
constexpr float kSecondArgument = 1.703125F;

/// Among functions that compute the same, the precise one comes first.
const std::vector<Callee>& library();

/// Those that compute the same function, however it is spelled and in any unit: doubles for a
/// double, floats and halves for the others.
std::vector<Callee> rivals_of(const Callee& callee);

}  // namespace polytrig::apps::calls
