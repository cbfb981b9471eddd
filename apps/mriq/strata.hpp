// Which voxels a sampled check looks at.
#pragma once

#include <vector>

#include "apps/mriq/input.hpp"

namespace polytrig::apps::mriq {

struct Draw {
  int voxel = 0;
  int stratum_voxels = 0;  ///< How many it stands for.
};

/// Sorts the voxels by their size in `estimate`, cuts them into `count` strata, and draws one voxel
/// from each, the same on every run. A sum over the draws, weighted by their strata, is an unbiased
/// estimate of the sum over all voxels. Q has a heavy tail, and its error often has the same, so
/// the strata narrow as Q grows; the peak is a stratum of its own. The draws are in voxel order.
/// `count` must be from 2 to the number of voxels.
std::vector<Draw> draw_voxels(const Output& estimate, int count);

}  // namespace polytrig::apps::mriq
