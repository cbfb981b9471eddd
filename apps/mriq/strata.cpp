#include "apps/mriq/strata.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/random.hpp"

namespace polytrig::apps::mriq {
namespace {

struct SizedVoxel {
  float size;  ///< The larger of the two parts, as in Parboil's rule.
  int voxel;
};

/// Voxels that are not finite come first.
std::vector<SizedVoxel> largest_first(const Output& q) {
  std::vector<SizedVoxel> voxels(q.re.size());
  for (int v = 0; v < std::ssize(voxels); ++v) {
    const bool is_finite = std::isfinite(q.re[v]) && std::isfinite(q.im[v]);
    voxels[v] = {is_finite ? std::max(std::abs(q.re[v]), std::abs(q.im[v]))
                           : std::numeric_limits<float>::max(),
                 v};
  }
  std::ranges::stable_sort(voxels, std::greater{}, &SizedVoxel::size);
  return voxels;
}

}  // namespace

std::vector<Draw> draw_voxels(const Output& estimate, int count) {
  const std::vector<SizedVoxel> sorted = largest_first(estimate);
  const int voxels = static_cast<int>(sorted.size());
  const auto square = [&](int rank) {
    return static_cast<double>(sorted[rank].size) * sorted[rank].size;
  };
  double squares = 0;
  for (int rank = 1; rank < voxels; ++rank) squares += square(rank);
  // Half the draws go by the square of the size, and half by the number of voxels.
  const auto mass = [&](int rank) {
    return (1.0 / (voxels - 1)) + (squares > 0 ? square(rank) / squares : 0);
  };

  std::vector<Draw> draws = {{sorted[0].voxel, 1}};
  Random random(0);
  double mass_left = squares > 0 ? 2 : 1;
  for (int begin = 1, strata_left = count - 1; strata_left > 0; --strata_left) {
    const int latest_end = voxels - (strata_left - 1);
    int end = begin;
    double taken = 0;
    while (end < latest_end &&
           (end == begin || strata_left == 1 || taken < mass_left / strata_left)) {
      taken += mass(end++);
    }
    const int rank = std::min(static_cast<int>(random.uniform(begin, end)), end - 1);
    draws.push_back({sorted[rank].voxel, end - begin});
    mass_left -= taken;
    begin = end;
  }
  std::ranges::sort(draws, {}, &Draw::voxel);
  return draws;
}

}  // namespace polytrig::apps::mriq
