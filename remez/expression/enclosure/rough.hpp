// Interval arithmetic in doubles: far cheaper than Arb's, and far coarser.
#pragma once

#include <cmath>
#include <vector>

#include "remez/expression/formula.hpp"

namespace polytrig::remez {

/// What a node does on an interval of x. It trusts the C library to a few ulps, so it is no proof.
struct RoughEnclosure {
  double lo = -HUGE_VAL, hi = HUGE_VAL;  ///< Infinite if the node may have a pole or a hole.
  bool may_rise = true, may_fall = true;

  [[nodiscard]] bool is_monotonic() const { return !may_rise || !may_fall; }
};

RoughEnclosure operator-(const RoughEnclosure& a, const RoughEnclosure& b);

/// One for each node up to `last_node`, for x in [lo, hi].
std::vector<RoughEnclosure> enclose_roughly(const Formula& formula, int last_node, const Real& lo,
                                            const Real& hi);

}  // namespace polytrig::remez
