// A table of the unit circle in shared memory. All its segments are the same minimax segment,
// turned: an entry holds a unit vector, and the rest r of the phase moves it by
//
//   e^(i r) = gain(r) (1 + i slope r)
//
// A Segment has kCount, kStride (the bytes from entry to entry), kSlope, kGain and kCurvature.
//
// Each entry is repeated across a row of banks, and a lane reads only its own column. With a row of
// 128 bytes no lookup meets a bank conflict; with 64, a warp's lookup takes two passes.
#pragma once

#include "fourier_sum/skeletons/half.cuh"
#include "fourier_sum/skeletons/worker.cuh"

namespace polytrig::fourier_sum {

template <class Segment, class Entry>
struct Circle {
  static constexpr int kBytes = Segment::kCount * Segment::kStride;

  /// `copies(cosine, sine)` returns 16 bytes of copies of an entry.
  template <class Copies>
  static __device__ void fill(char* table, Copies copies) {
    constexpr unsigned kVectors = kRowBytes / sizeof(uint4);
#pragma unroll 1
    for (unsigned segment = threadIdx.x; segment < Segment::kCount; segment += kThreads) {
      float sine;
      float cosine;
      sincospif(segment * (2.0F / Segment::kCount), &sine, &cosine);
      const uint4 vector = copies(cosine, sine);
      auto* row = reinterpret_cast<uint4*>(table + segment * Segment::kStride);
      // Neighbouring lanes start in different banks.
      const unsigned start = segment * kRowBytes / kBankBytes;
#pragma unroll
      for (unsigned i = 0; i < kVectors; ++i) row[(start + i) % kVectors] = vector;
    }
  }

  /// The entry whose index is in the bits of `index` from kFirstBit up; higher bits are whole
  /// turns.
  template <int kFirstBit>
  static __device__ Entry at(const char* table, float index) {
    const unsigned bits = __float_as_uint(index);
    const unsigned column = lane() * sizeof(Entry) % kRowBytes;
    unsigned offset;
    if constexpr (Segment::kCount == 256 && Segment::kStride == 256) {
      // The address is two whole bytes, so one instruction makes it.
      offset = permute<0x7704 + 2 * kFirstBit>(bits, column);
    } else {
      // In a fixed-point phase kFirstBit is in its place already, and this is one instruction too.
      offset = mask_or<kBytes - Segment::kStride>(bits * (Segment::kStride >> kFirstBit), column);
    }
    return *reinterpret_cast<const Entry*>(table + offset);
  }

 private:
  static constexpr unsigned kBankBytes = 128;
  static constexpr unsigned kRowBytes =
      Segment::kStride < kBankBytes ? Segment::kStride : kBankBytes;

  /// (a & kMask) | b, which the compiler would not keep as one instruction.
  template <unsigned kMask>
  static __device__ unsigned mask_or(unsigned a, unsigned b) {
    asm("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(a) : "n"(kMask), "r"(b));
    return a;
  }
};

}  // namespace polytrig::fourier_sum
