// A table of the unit circle in shared memory. An entry holds a unit vector, and the rest r of the
// phase turns it further. All segments share one small approximation of exp(i r).
//
// Each entry is repeated across a row of banks, and a lane reads only its own column. With a row of
// 128 bytes no lookup meets a bank conflict; with 64, a warp's lookup takes twice the passes.
#pragma once

#include "fourier_sum/gpu/skeletons/half.cuh"
#include "fourier_sum/gpu/skeletons/inputs.cuh"

namespace polytrig::fourier_sum {

/// kStride is the number of bytes from entry to entry.
template <int kCount, int kStride, class Entry>
struct Circle {
  static constexpr int kBytes = kCount * kStride;

  /// `entry_at(unit vector)` makes an entry.
  template <class Real, class EntryAt>
  static __device__ void fill(char* table, EntryAt entry_at) {
    fill_from_turns<Real>(table, [&](Real turns) { return entry_at(unit_vector<Real>(turns)); });
  }

  /// `entry_at(turns)` makes an entry.
  template <class Real = double, class EntryAt>
  static __device__ void fill_from_turns(char* table, EntryAt entry_at) {
    constexpr unsigned kCopies = 16 / sizeof(Entry);
    struct alignas(16) Vector {
      Entry copies[kCopies];
    };
    constexpr unsigned kVectors = kRowBytes / sizeof(Vector);
#pragma unroll 1
    for (unsigned segment = threadIdx.x; segment < kCount; segment += kWarps * kLanes) {
      const Entry entry = entry_at(segment * (Real{1} / kCount));
      Vector vector;
#pragma unroll
      for (Entry& copy : vector.copies) copy = entry;
      auto* row = reinterpret_cast<Vector*>(table + segment * kStride);
      // Neighbouring lanes start in different banks.
      const unsigned start = segment * kRowBytes / kBankBytes;
#pragma unroll
      for (unsigned i = 0; i < kVectors; ++i) row[(start + i) % kVectors] = vector;
    }
  }

  /// The entry whose index is in `bits` from kFirstBit up. Higher bits are whole turns.
  template <int kFirstBit>
  static __device__ Entry at(const char* table, unsigned bits) {
    constexpr int kShift = floor_log2(kStride) - kFirstBit;
    const unsigned column = lane() * sizeof(Entry) % kRowBytes;
    unsigned offset;
    if constexpr (kCount == 256 && kStride == 256 && kFirstBit % 8 == 0) {
      // The address is two whole bytes, so one instruction makes it.
      offset = permute<0x7704 + 2 * kFirstBit>(bits, column);
    } else if constexpr (kShift >= 0) {
      // A multiplication, unlike a shift, leaves the logic unit free.
      offset = mask_or<kBytes - kStride>(bits * (1U << kShift), column);
    } else {
      offset = mask_or<kBytes - kStride>(bits >> -kShift, column);
    }
    return *reinterpret_cast<const Entry*>(table + offset);
  }

 private:
  static constexpr unsigned kBankBytes = 128;
  static constexpr unsigned kRowBytes = kStride < kBankBytes ? kStride : kBankBytes;

  /// (a & kMask) | b, which the compiler would not keep as one instruction.
  template <unsigned kMask>
  static __device__ unsigned mask_or(unsigned a, unsigned b) {
    asm("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(a) : "n"(kMask), "r"(b));
    return a;
  }
};

}  // namespace polytrig::fourier_sum
