#include "runtime/measure/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace polytrig::runtime {

Summary summarize(std::vector<double> samples) {
  if (samples.empty()) throw std::logic_error("there are no samples to summarize");
  std::sort(samples.begin(), samples.end());
  const auto quantile = [&](double fraction) {
    const double position = fraction * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, samples.size() - 1);
    return std::lerp(samples[below], samples[above], position - std::floor(position));
  };
  return {.median = quantile(0.5),
          .lower_quartile = quantile(0.25),
          .upper_quartile = quantile(0.75),
          .samples = static_cast<int>(samples.size())};
}

}  // namespace polytrig::runtime
