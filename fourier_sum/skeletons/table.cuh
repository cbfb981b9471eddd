// The table as a float path. Its gain is kGain + kCurvature (slope r)^2.
#pragma once

#include "fourier_sum/skeletons/circle.cuh"

namespace polytrig::fourier_sum {

template <class Segment>
struct Table {
  using Entries = Circle<Segment, float2>;

  /// Phases come in units in which the rest is slope r as it stands.
  static constexpr float kSegmentWidth = Segment::kSlope * kTwoPi / Segment::kCount;
  static constexpr double kUnitsPerTurn = double{kSegmentWidth} * Segment::kCount;
  static constexpr int kTableBytes = Entries::kBytes;

  static __device__ void fill_table(char* table) {
    Entries::fill(table, [](float cosine, float sine) {
      const unsigned re = __float_as_uint(kEntryScale * cosine);
      const unsigned im = __float_as_uint(kEntryScale * sine);
      return uint4{re, im, re, im};
    });
  }

  static __device__ void add(const char* table, float phase, float weight, float2& sum) {
    const float index = fmaf(phase, 1 / kSegmentWidth, kMagic);
    const float2 middle = Entries::template at<0>(table, index);
    const float rest = fmaf(index - kMagic, -kSegmentWidth, phase);
    if constexpr (kCurved) weight *= fmaf(rest, rest, kFlatPart);
    sum.x = fmaf(weight, fmaf(-rest, middle.y, middle.x), sum.x);
    sum.y = fmaf(weight, fmaf(rest, middle.x, middle.y), sum.y);
  }

 private:
  // The entries carry the gain's leading coefficient, which saves a constant in the loop.
  static constexpr bool kCurved = Segment::kCurvature != 0;
  static constexpr float kFlatPart = kCurved ? Segment::kGain / Segment::kCurvature : 1;
  static constexpr float kEntryScale = Segment::kGain / kFlatPart;
};

}  // namespace polytrig::fourier_sum
