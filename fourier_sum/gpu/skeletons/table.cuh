// The table of the circle in floats. On a segment,
//
//   exp(i r) = (kGain + kCurvature (kSlope r)^2) (1 + i kSlope r)
//
// with minimax coefficients. A Segment has those, and the table's kCount and kStride.
#pragma once

#include "fourier_sum/gpu/skeletons/circle.cuh"
#include "fourier_sum/gpu/skeletons/phasor.cuh"

namespace polytrig::fourier_sum {

template <class Segment>
struct Table {
  using Real = float;
  using Entries = Circle<Segment::kCount, Segment::kStride, Complex<float>>;

  /// Phases come in units in which the rest is kSlope r as it stands.
  static constexpr float kSegmentWidth = Segment::kSlope * kTwoPi / Segment::kCount;
  static constexpr double kUnitsPerTurn = double{kSegmentWidth} * Segment::kCount;
  static constexpr int kTableBytes = Entries::kBytes;

  static __device__ void fill_table(char* table) {
    Entries::template fill<float>(table, [](Complex<float> unit) {
      return Complex<float>{kEntryScale * unit.re, kEntryScale * unit.im};
    });
  }

  static __device__ Phasor<float> at(const char* table, float phase) {
    const float index = fmaf(phase, 1 / kSegmentWidth, kMagic);
    const Complex<float> middle = Entries::template at<0>(table, __float_as_uint(index));
    const float rest = fmaf(index - kMagic, -kSegmentWidth, phase);
    return {fmaf(-rest, middle.im, middle.re), fmaf(rest, middle.re, middle.im),
            kCurved ? fmaf(rest, rest, kFlatPart) : 1};
  }

 private:
  // The entries carry the gain's leading coefficient, which saves a constant in the loop.
  static constexpr bool kCurved = Segment::kCurvature != 0;
  static constexpr float kFlatPart = kCurved ? Segment::kGain / Segment::kCurvature : 1;
  static constexpr float kEntryScale = Segment::kGain / kFlatPart;
};

}  // namespace polytrig::fourier_sum
