#include "apps/user_kernel/deviation.hpp"

#include <algorithm>
#include <cmath>

namespace polytrig::apps::user_kernel {

Deviation deviation_of(const numpy::Array& array, const numpy::Array& reference) {
  if (array.bytes == reference.bytes) return {};
  // A double cannot hold the square of a likelihood such as 1e-200.
  long double error_squares = 0;
  long double value_squares = 0;
  double largest = 0;
  for (std::size_t i = 0; i < array.size(); ++i) {
    const double value = array[i];
    const double expected = reference[i];
    if (!std::isfinite(value) || !std::isfinite(expected)) {
      if (value == expected || (std::isnan(value) && std::isnan(expected))) continue;
      return {INFINITY, INFINITY};
    }
    const double error = std::abs(value - expected);
    error_squares += static_cast<long double>(error) * error;
    value_squares += static_cast<long double>(expected) * expected;
    largest = std::max(largest, error);
  }
  return {largest == 0 ? 0 : static_cast<double>(std::sqrt(error_squares / value_squares)),
          largest};
}

}  // namespace polytrig::apps::user_kernel
