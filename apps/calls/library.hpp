// The functions of CUDA's and C's libraries that generated ones compete with.
#pragma once

#include <vector>

#include "apps/calls/callee.hpp"

namespace polytrig::apps::calls {

/// The exponent of powf and the dividend of a division. It is neither whole nor a power of two,
/// for which the libraries might take short cuts.
constexpr float kSecondArgument = 1.703125F;

/// All of them. Among functions that compute the same, the precise one comes first.
const std::vector<Callee>& library();

/// The library's functions that compute the same as `callee`, in any unit of angle. A double
/// function gets the double ones; any other gets those for floats and halves.
std::vector<Callee> rivals_of(const Callee& callee);

}  // namespace polytrig::apps::calls
