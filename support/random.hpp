#pragma once

#include <cstdint>
#include <random>

namespace polytrig {

/// Seeded random numbers that are the same under every standard library. Those of
/// std::uniform_real_distribution are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// In [lo, hi).
  double uniform(double lo = 0, double hi = 1) {
    return lo + (hi - lo) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace polytrig
