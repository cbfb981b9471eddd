// The exchange's first reference: the points at which the error is first made equal in size.
#pragma once

#include <vector>

#include "remez/exchange/adaptive_grid.hpp"

namespace polytrig::remez {

/// One more point than there are free powers, in order, within the objective's `haar_part`. Throws
/// InputError if the weight leaves too few.
std::vector<Sample> first_reference(Objective& objective, const Grid& grid);

}  // namespace polytrig::remez
