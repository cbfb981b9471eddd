// A path for polar_worker.cuh at a float's accuracy. Half of each voxel's pairs, and half of each
// sample's, go to the special-function unit, and the others to a table of lines.
//
// A Segment has the table's kCount, kStride and kPlaceBits, and the coefficients of table.cuh.
#pragma once

#include "fourier_sum/gpu/skeletons/circle.cuh"
#include "fourier_sum/gpu/skeletons/phasor.cuh"

namespace polytrig::fourier_sum {

template <class Segment>
class FloatBlend {
  /// A segment's line is a function of the whole phase, so the place in it need not be found.
  struct alignas(16) Line {
    Complex<float> intercept, slope;
  };

  using Lines = Circle<Segment::kCount, Segment::kStride, Line>;

 public:
  static constexpr double kUnitsPerTurn = 0x1p32;
  static constexpr int kTableBytes = Lines::kBytes;

  static __device__ void fill_table(char* table) {
    Lines::fill_from_turns(table, [](double start) {
      const double turns = start - (start < 0.5 ? 0 : 1) + 0.5 / Segment::kCount;
      const auto middle = unit_vector<double>(turns) * Complex<double>{Segment::kGain, 0};
      const auto slope = middle * Complex<double>{0, Segment::kSlope * kTwoPi / kUnitsPerTurn};
      const auto intercept = middle + slope * Complex<double>{-turns * kUnitsPerTurn, 0};
      return Line{intercept.template as<float>(), slope.template as<float>()};
    });
  }

  /// For a lane's i-th pair of a tile.
  static __device__ Phasor<float> at(const char* table, int units, int i) {
    constexpr float kUnitRadians = kTwoPi / kUnitsPerTurn;
    const auto phase = static_cast<float>(units);
    if (i / 2 == i % 2) return Calls<Sfu>::at(table, phase * kUnitRadians);
    const Line line = Lines::template at<Segment::kPlaceBits>(table, units);
    return {fmaf(line.slope.re, phase, line.intercept.re),
            fmaf(line.slope.im, phase, line.intercept.im)};
  }
};

}  // namespace polytrig::fourier_sum
