// The value of a formula at a point where it cannot simply be evaluated.
#pragma once

#include <vector>

#include "remez/expression/evaluator.hpp"

namespace polytrig::remez {

struct Limit {
  enum class Kind { finite, undefined, unbounded, jump };
  Kind kind = Kind::finite;
  Real value;
};

/// The limit of `node` at `x` from the given sides (-1 is from below, 1 from above). `x` may miss
/// the true point by a rounding error. `width` is the scale of the problem, needed when x is 0.
Limit limit_at(Evaluator& evaluator, int node, const Real& x, const std::vector<int>& sides,
               const Real& width);

/// The nodes that are singular at `x`, or within a rounding error of it.
std::vector<int> singular_nodes(Evaluator& evaluator, int node_count, const Real& x, int side);

}  // namespace polytrig::remez
