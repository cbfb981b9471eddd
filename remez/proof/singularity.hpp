// Encloses a formula right up to a point where Taylor's formula fails: a cusp, a 0 / 0, or a
// 0 times infinity.
#pragma once

#include <vector>

#include "remez/expression/formula.hpp"
#include "remez/proof/expansion.hpp"

namespace polytrig::remez {

/// The expansion of a node, given that of x. Throws NoExpansion.
Expansion expand(const Formula& formula, int node, const Expansion& x);

/// The value of a node that does not depend on x; a ball that holds every number if it has none.
Constant constant_of(const Formula& formula, int node);

/// The exact points of [lo, hi] that are likeliest to be singular: the simplest fraction, the
/// simplest fraction of pi, and irrational constants of the formula.
std::vector<Constant> likely_singular_points(const Formula& formula, const Real& lo,
                                             const Real& hi);

}  // namespace polytrig::remez
