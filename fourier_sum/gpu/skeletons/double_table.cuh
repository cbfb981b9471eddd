// The table of the circle in doubles. On a segment, with r in turns,
//
//   exp(2 pi i r) = kCos0 + kCos2 r^2 + kCos4 r^4 + i r (kSin1 + kSin3 r^2)
//
// A Segment has these minimax coefficients, of which kCos4 may be 0, and the table's kCount.
#pragma once

#include "fourier_sum/gpu/skeletons/circle.cuh"
#include "fourier_sum/gpu/skeletons/phasor.cuh"

namespace polytrig::fourier_sum {

template <class Segment>
struct DoubleTable {
  using Real = double;
  using Entries = Circle<Segment::kCount, 128, Complex<double>>;

  static constexpr double kUnitsPerTurn = 1;
  static constexpr int kTableBytes = Entries::kBytes;

  static __device__ void fill_table(char* table) {
    Entries::template fill<double>(table, [](Complex<double> unit) {
      return Complex<double>{kEntryScale * unit.re, kEntryScale * unit.im};
    });
  }

  static __device__ Phasor<double> at(const char* table, double turns) {
    const double index = fma(turns, double{Segment::kCount}, kDoubleMagic);
    const double rest = fma(index - kDoubleMagic, -1.0 / Segment::kCount, turns);
    const Complex<double> phasor =
        Entries::template at<0>(table, __double2loint(index)) * on_segment(rest);
    return {phasor.re, phasor.im};
  }

 private:
  static constexpr bool kIsCubic = Segment::kCos4 == 0;
  static constexpr double kEntryScale = kIsCubic ? Segment::kCos2 : 1;

  static __device__ Complex<double> on_segment(double r) {
    if constexpr (kIsCubic) {
      // The entries carry kCos2, and the sine is made from the cosine, which saves the square.
      constexpr double kShift = Segment::kCos0 / kEntryScale;
      constexpr double kCubic = Segment::kSin3 / kEntryScale;
      const double cos = fma(r, r, kShift);
      return {cos, r * fma(cos, kCubic, Segment::kSin1 / kEntryScale - kCubic * kShift)};
    } else {
      const double square = r * r;
      return {fma(fma(Segment::kCos4, square, Segment::kCos2), square, Segment::kCos0),
              r * fma(Segment::kSin3, square, Segment::kSin1)};
    }
  }
};

}  // namespace polytrig::fourier_sum
