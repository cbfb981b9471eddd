// Which modelled sine unit is the smallest on which MRI-Q still meets a budget?
#pragma once

#include <vector>

#include "apps/mriq/quality.hpp"
#include "kernels/sfu/unit.hpp"
#include "polytrig/progress.hpp"

namespace polytrig::apps::mriq {

struct UnitVerdict {
  kernels::SineUnit unit;
  double max_error = 0;
  std::vector<Quality> qualities;  ///< One for each problem.
};

/// The unit's table bits plus its multiplier cells.
int unit_size(const kernels::SineUnit& unit);

/// MRI-Q's quality with every sine and cosine from this unit.
Quality quality_on_unit(const kernels::UnitDesign& design, const Problem& problem,
                        const Reference& reference);

/// For each degree, the smallest unit that meets the budget on every problem, if one does. The
/// search covers 8 to 18 bits of coefficients and of datapath, and errors from 2^-8 down.
std::vector<UnitVerdict> smallest_units(const std::vector<const Problem*>& problems,
                                        const Budget& budget,
                                        const Progress& progress = ignore_progress);

}  // namespace polytrig::apps::mriq
