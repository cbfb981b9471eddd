// The table as a half path. No float instruction touches a pair: the phase product includes kMagic,
// so it returns a fixed-point phase, whose low bits are the segment and the place within it.
//
// Constant segments sum the weighted entries, and that is all. Linear segments also sum the
// weighted entries times the place, which, read as a half, is the subnormal number place * 2^-24.
// Since 1 + i slope r is linear in the place, it is applied to those two sums, once, at the end.
#pragma once

#include "fourier_sum/skeletons/circle.cuh"

namespace polytrig::fourier_sum {

template <class Segment>
class HalfTable {
  using Entries = Circle<Segment, Half2>;
  static constexpr bool kLinear = Segment::kSlope != 0;
  static constexpr int kPlaces = 1 << Segment::kPlaceBits;

 public:
  static constexpr double kUnitsPerTurn = kPlaces * Segment::kCount;
  static constexpr float kPhaseOrigin = kMagic;
  /// The phase has room for R = 2^22 / kUnitsPerTurn turns either way. An axis whose phases reach P
  /// is left with at most g / 2 + P / g + 1 / 4, so this g about maximises the range.
  static constexpr int kTurnGrid = 0.375 * 0x1p22 / kUnitsPerTurn;
  /// Tensor cores add in quarters of a unit before they truncate.
  static constexpr int kOffsetBits = floor_log2(4 * kUnitsPerTurn);
  static constexpr int kTableBytes = Entries::kBytes;
  static constexpr bool kPairsSamples = false;

  /// An entry stands for the middle of its segment, but holds the start; total() turns it on.
  static __device__ void fill_table(char* table) {
    Entries::fill(table, [](float cosine, float sine) {
      const Half2 entry = pack(kEntryScale * cosine, kEntryScale * sine);
      return uint4{entry, entry, entry, entry};
    });
  }

  __device__ void add(const char* table, float4 phase, uint2 weights) {
    const auto at = [&](float index) {
      return Entries::template at<Segment::kPlaceBits>(table, index);
    };
    const uint4 entries = {at(phase.x), at(phase.z), at(phase.y), at(phase.w)};
    entry_sums_ = mma(entries, weights, entry_sums_);
    if constexpr (kLinear) {
      const Half2 upper = places(phase.x, phase.y);
      const Half2 lower = places(phase.z, phase.w);
      const uint4 moments = {mul2(entries.x, both_low(upper)), mul2(entries.y, both_low(lower)),
                             mul2(entries.z, both_high(upper)), mul2(entries.w, both_high(lower))};
      moment_sums_ = mma(moments, weights, moment_sums_);
    }
  }

  __device__ float4 total() const {
    const float2 upper = combine({entry_sums_.x, entry_sums_.y}, {moment_sums_.x, moment_sums_.y});
    const float2 lower = combine({entry_sums_.z, entry_sums_.w}, {moment_sums_.z, moment_sums_.w});
    return {upper.x, upper.y, lower.x, lower.y};
  }

 private:
  static_assert(!kLinear || Segment::kPlaceBits == 8, "places() takes whole bytes");

  /// Keeps an entry times a place a normal half.
  static constexpr float kEntryScale = 0x1p14F;
  static constexpr double kUnitRadians = kTwoPi / kUnitsPerTurn;
  static constexpr float kMiddlePlace = (kPlaces - 1) / 2.0F;
  /// The mean of 0, 1/4, 2/4 and 3/4.
  static constexpr double kTruncatedUnits = 0.375;

  /// The first bytes of two phases, as halves. The phases are positive, so their signs give zeros.
  static __device__ Half2 places(float a, float b) {
    return permute<0xf4b0>(__float_as_uint(a), __float_as_uint(b));
  }

  static __device__ float2 combine(float2 entries, float2 moments) {
    constexpr float kSlope = Segment::kSlope * kUnitRadians;
    const float2 rest = {kSlope * fmaf(0x1p24F, moments.x, -kMiddlePlace * entries.x),
                         kSlope * fmaf(0x1p24F, moments.y, -kMiddlePlace * entries.y)};
    const float2 sum = {entries.x - rest.y, entries.y + rest.x};

    // The angle is below 2^-6, where these series are exact to a float.
    constexpr double kAngle = (kMiddlePlace + kTruncatedUnits) * kUnitRadians;
    constexpr double kGain = Segment::kGain / kEntryScale;
    constexpr float kCos = kGain * (1 - kAngle * kAngle / 2);
    constexpr float kSin = kGain * kAngle * (1 - kAngle * kAngle / 6);
    return {kCos * sum.x - kSin * sum.y, kCos * sum.y + kSin * sum.x};
  }

  float4 entry_sums_, moment_sums_;
};

}  // namespace polytrig::fourier_sum
