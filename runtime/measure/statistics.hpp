#pragma once

#include <vector>

namespace polytrig::runtime {

/// Repeated measurements of one quantity.
struct Summary {
  double median = 0;
  double lower_quartile = 0;
  double upper_quartile = 0;
  int samples = 0;

  /// The interquartile range.
  [[nodiscard]] double spread() const { return upper_quartile - lower_quartile; }
};

/// Quartiles interpolate linearly between order statistics. `samples` must not be empty.
Summary summarize(std::vector<double> samples);

}  // namespace polytrig::runtime
