#include "apps/user_kernel/deviation.hpp"

#include <algorithm>
#include <cmath>

#include "support/parallel.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr std::size_t kNumbersOfPart = 1 << 16;

/// A double cannot hold the square of a likelihood such as 1e-200.
struct SquareSums {
  long double errors = 0, values = 0;
  double largest_error = 0;
};

SquareSums sums_of_part(const numpy::Array& array, const numpy::Array& reference,
                        std::size_t first) {
  SquareSums sums;
  const std::size_t end = std::min(array.size(), first + kNumbersOfPart);
  for (std::size_t i = first; i < end; ++i) {
    const double value = array[i];
    const double expected = reference[i];
    if (!std::isfinite(value) || !std::isfinite(expected)) {
      if (value == expected || (std::isnan(value) && std::isnan(expected))) continue;
      return {INFINITY, 0, INFINITY};
    }
    const double error = std::abs(value - expected);
    sums.errors += static_cast<long double>(error) * error;
    sums.values += static_cast<long double>(expected) * expected;
    sums.largest_error = std::max(sums.largest_error, error);
  }
  return sums;
}

/// One member of all the structs in `items`. Bytes of an unknown type are taken as numbers.
numpy::Array column_of(const numpy::Array& items, std::size_t item_bytes, const Parameter& member) {
  const numpy::Element* element = member.common_element();
  numpy::Array column{element != nullptr ? element : &numpy::element_named("u8")};
  for (std::size_t at = member.offset; at < items.bytes.size(); at += item_bytes)
    column.bytes.append(items.bytes, at, member.bytes);
  return column;
}

}  // namespace

Deviation worse_of(const Deviation& a, const Deviation& b) {
  return {std::max(a.rel_l2_error, b.rel_l2_error), std::max(a.max_abs_error, b.max_abs_error)};
}

Deviation deviation_of(const numpy::Array& array, const numpy::Array& reference,
                       const Parameter& layout) {
  if (array.bytes == reference.bytes) return {};
  if (layout.is_mixed() && array.bytes.size() % layout.item_bytes == 0) {
    Deviation worst;
    for (const Parameter& member : layout.members) {
      if (member.is_pointer()) continue;
      worst =
          worse_of(worst, deviation_of(column_of(array, layout.item_bytes, member),
                                       column_of(reference, layout.item_bytes, member), member));
    }
    return worst;
  }
  std::vector<SquareSums> parts(array.size() / kNumbersOfPart + 1);
  parallel_for(parts.size(), [&](std::size_t i) {
    parts[i] = sums_of_part(array, reference, i * kNumbersOfPart);
  });
  SquareSums total;
  for (const SquareSums& part : parts) {
    total = {total.errors + part.errors, total.values + part.values,
             std::max(total.largest_error, part.largest_error)};
  }
  if (total.largest_error == 0) return {};
  return {static_cast<double>(std::sqrt(total.errors / total.values)), total.largest_error};
}

}  // namespace polytrig::apps::user_kernel
