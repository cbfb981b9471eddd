// The table of the circle as a half path. No float instruction touches a pair: the tensor cores
// deliver a fixed-point phase, whose bits are the segment and, below it, the place within it.
// Read as a half, a place is the subnormal number place * 2^-24.
//
// A Segment has the table's kCount and kStride, and the number of kPlaceBits.
#pragma once

#include "fourier_sum/gpu/skeletons/circle.cuh"
#include "fourier_sum/gpu/skeletons/tiles.cuh"

namespace polytrig::fourier_sum {

/// What the three tables below have in common.
template <class Segment, class Entry>
struct FixedPointTable {
  using Entries = Circle<Segment::kCount, Segment::kStride, Entry>;

  static constexpr int kTableBytes = Entries::kBytes;
  static constexpr bool kIsPlainSum = false;
  static constexpr bool kPairsSamples = false;

  static constexpr int kPlaces = 1 << Segment::kPlaceBits;
  static constexpr double kUnitsPerTurn = kPlaces * Segment::kCount;
  static constexpr double kUnitRadians = kTwoPi / kUnitsPerTurn;
  static constexpr double kMiddlePlace = (kPlaces - 1) / 2.0;
  /// Keeps an entry times a place a normal half.
  static constexpr float kEntryScale = 0x1p14F;

  static __device__ PhaseFormat format() { return {kUnitsPerTurn, true}; }

  /// An entry stands for the middle of its segment, but holds the start.
  static __device__ double lag_turns(double truncated_units) {
    return (kMiddlePlace + truncated_units) / kUnitsPerTurn;
  }

  static __device__ Entry look_up(const char* table, unsigned units) {
    return Entries::template at<Segment::kPlaceBits>(table, units);
  }
};

/// Constant segments: a lookup is all. Its limit is shared memory, so kSfuEighths of the pairs go
/// to the special-function unit instead, and both are busy at once.
template <class Segment, int kSfuEighths>
struct ConstantTable : FixedPointTable<Segment, Half2> {
  using Base = FixedPointTable<Segment, Half2>;
  static constexpr int kWords = 1;

  /// An entry holds what the special-function unit would give in the middle of its segment.
  static __device__ void fill_table(char* table) {
    const auto middle = unit_vector<float>(Base::lag_turns(0) + kLeadTurns);
    Base::Entries::template fill<float>(table, [&](Complex<float> unit) {
      const Complex<float> entry = unit * middle;
      return pack_halves(entry.re, entry.im);
    });
  }

  static __device__ double lag_turns(double truncated_units) {
    return truncated_units / Base::kUnitsPerTurn - kLeadTurns;
  }

  static __device__ void make_words(Half2 (&words)[1][4], const char* table, int turn, int r,
                                    const float (&phases)[4]) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (uses_sfu(2 * r + i / 2, 2 * (i % 2) + 4 * turn + turn / 2)) {
        const float radians = fmaf(phases[i], kUnitRadians, -kOriginRadians);
        words[0][i] = pack_halves(__cosf(radians), __sinf(radians));
      } else {
        words[0][i] = Base::look_up(table, __float_as_uint(phases[i]));
      }
    }
  }

  static __device__ Complex<float> total(Complex<float> first, Complex<float> /*second*/) {
    return first;
  }

 private:
  static constexpr float kUnitRadians = Base::kUnitRadians;
  static constexpr float kOriginRadians = kMagic * kUnitRadians;
  /// What the rounding of kOriginRadians adds to every phase.
  static constexpr double kLeadTurns = (double{kMagic} * kUnitRadians - kOriginRadians) / kTwoPi;

  /// The unit's pairs are spread evenly over a lane's rows and over its eight samples of a run, so
  /// that no voxel and no sample is left to the table alone.
  static __device__ bool uses_sfu(int row, int sample) {
    return (row + sample) * kSfuEighths % 8 < kSfuEighths;
  }
};

/// Linear segments, kGain (1 + i kSlope r). The second word is the entry times the place. As the
/// factor is linear in the place, it is applied to the two words' sums, once, at the end.
template <class Segment>
struct LinearTable : FixedPointTable<Segment, Half2> {
  using Base = FixedPointTable<Segment, Half2>;
  static constexpr int kWords = 2;

  static __device__ void fill_table(char* table) {
    Base::Entries::template fill<float>(table, [](Complex<float> unit) {
      return pack_halves(Base::kEntryScale * unit.re, Base::kEntryScale * unit.im);
    });
  }

  static __device__ void make_words(Half2 (&words)[2][4], const char* table, int /*turn*/,
                                    int /*r*/, const float (&phases)[4]) {
    static_assert(Segment::kPlaceBits == 8, "a place is a whole byte");
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      const unsigned even = __float_as_uint(phases[i]);
      const unsigned odd = __float_as_uint(phases[i + 1]);
      // The phases are positive, so their sign bits supply the zeros above the two places.
      const Half2 places = permute<0xf4b0>(even, odd);
      words[0][i] = Base::look_up(table, even);
      words[0][i + 1] = Base::look_up(table, odd);
      words[1][i] = mul2(words[0][i], both_low(places));
      words[1][i + 1] = mul2(words[0][i + 1], both_high(places));
    }
  }

  static __device__ Complex<float> total(Complex<float> entries, Complex<float> moments) {
    constexpr double kGain = Segment::kGain / Base::kEntryScale;
    constexpr double kSlope = kGain * Segment::kSlope * Base::kUnitRadians;
    constexpr float kMomentFactor = 0x1p24 * kSlope;
    return entries * Complex<float>{float(kGain), float(-kSlope * Base::kMiddlePlace)} +
           Complex<float>{-kMomentFactor * moments.im, kMomentFactor * moments.re};
  }
};

/// Linear segments at nearly a float's accuracy. An entry has a second word, with what the first
/// one's halves lost, and one half-precision FMA adds the linear term to that.
///
/// A fixed-point float has room for 7 bits of place. With more, the phase is a plain float that is
/// converted to an integer, or a fixed-point double.
template <class Segment, bool kConverts>
struct SplitTable : FixedPointTable<Segment, uint2> {
  using Base = FixedPointTable<Segment, uint2>;
  static constexpr int kWords = 2;

  static __device__ void fill_table(char* table) {
    Base::Entries::template fill<float>(table, [](Complex<float> unit) {
      // With this gain, the line's error averages to 0 over a segment.
      constexpr double kHalfWidth = kTwoPi / 2 / Segment::kCount;
      constexpr float kScale = Base::kEntryScale * (1 - kHalfWidth * kHalfWidth / 6);
      const Half2 first = pack_halves(kScale * unit.re, kScale * unit.im);
      const float2 kept = unpack_halves(first);
      const float2 lost = {fmaf(kScale, unit.re, -kept.x), fmaf(kScale, unit.im, -kept.y)};
      // Second words count in units of i kSecondUnit, and the line starts half a segment back.
      constexpr float kBack = Base::kMiddlePlace * Base::kUnitRadians;
      return uint2{first, pack_halves((lost.y - kBack * kept.x) * (1 / kSecondUnit),
                                      (-lost.x - kBack * kept.y) * (1 / kSecondUnit))};
    });
  }

  static __device__ PhaseFormat format() { return {Base::kUnitsPerTurn, !kConverts}; }

  static __device__ double lag_turns(double truncated_units) {
    return Base::lag_turns(kConverts ? 0 : truncated_units);
  }

  template <class Phase>
  static __device__ void make_words(Half2 (&words)[2][4], const char* table, int /*turn*/,
                                    int /*r*/, const Phase (&phases)[4]) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const unsigned units = units_of(phases[i]);
      const uint2 entry = Base::look_up(table, units);
      words[0][i] = entry.x;
      words[1][i] = fma2(entry.x, both_low(units & (Base::kPlaces - 1)), entry.y);
    }
  }

  static __device__ Complex<float> total(Complex<float> first, Complex<float> second) {
    return {fmaf(-kSecondUnit, second.im, first.re) * (1 / Base::kEntryScale),
            fmaf(kSecondUnit, second.re, first.im) * (1 / Base::kEntryScale)};
  }

 private:
  static constexpr float kSecondUnit = 0x1p24 * Base::kUnitRadians;

  static __device__ unsigned units_of(double phase) { return __double2loint(phase); }

  static __device__ unsigned units_of(float phase) {
    return kConverts ? __float2int_rn(phase) : __float_as_uint(phase);
  }
};

}  // namespace polytrig::fourier_sum
