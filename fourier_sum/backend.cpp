#include "fourier_sum/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "polytrig/error.hpp"

namespace polytrig::fourier_sum {

double phase_bound_turns(const std::vector<Spread>& x, const std::vector<Spread>& k,
                         bool in_radians) {
  double bound = 0;
  for (std::size_t term = 0; term < x.size(); ++term) {
    const double turns =
        x[term].largest * k[term].largest / (in_radians ? 2 * std::numbers::pi : 1);
    if (turns > kMaxPhaseTurns) {
      throw InputError(
          fmt::format("term {} of the phase reaches {:.3g} turns, and the limit is 2^39 ({:.3g}); "
                      "are x and k in matching units?",
                      term, turns, kMaxPhaseTurns));
    }
    bound += turns;
  }
  return bound;
}

void refuse_not_finite(std::string_view array, long long row, long long column) {
  throw InputError(
      fmt::format("{} is not finite at point {}, term {} (both count from 0)", array, row, column));
}

double error_margin(long long outputs) {
  // The measured RMS of n normal errors has a relative deviation of at most 1 / sqrt(2 n). This
  // allows for four and a half of those, and 5% for the model.
  return 1.05 + 3.2 / std::sqrt(static_cast<double>(std::max(outputs, 1LL)));
}

}  // namespace polytrig::fourier_sum
