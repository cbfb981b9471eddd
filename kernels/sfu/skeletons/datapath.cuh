// The datapath of a table-and-polynomial sine unit, bit for bit. The program includes this file to
// find the unit's error, and kernels include it to run a workload on the unit.
#pragma once

#ifdef __CUDACC__
#define POLYTRIG_UNIT_FUNCTION __device__ inline
#define POLYTRIG_UNIT_TABLE __device__ const
#else
#include <cmath>
#define POLYTRIG_UNIT_FUNCTION inline
#define POLYTRIG_UNIT_TABLE const
#endif

namespace polytrig::kernels {

/// A quarter turn has 2^phase_bits phases. Their top bits choose a segment, and the rest are the
/// place t in [0, 1) within it.
struct Datapath {
  int phase_bits;
  int place_bits;
  int square_bits;       ///< Of the squarer's input and of its output.
  int coefficient_bits;  ///< After the binary point.
};

/// Products keep this many bits more than the coefficients have, and are truncated there.
constexpr int kUnitGuardBits = 2;

/// c0 + c1 t - c2 t^2, in units of 2^-(coefficient_bits + kUnitGuardBits). `table` holds c0, c1 and
/// c2 for each segment. The two bits above the phase's are its quadrant.
POLYTRIG_UNIT_FUNCTION int unit_sine(const Datapath& path, const int* table, unsigned phase) {
  const unsigned quarter = 1U << path.phase_bits;
  const unsigned within = phase & (quarter - 1);
  const unsigned folded = (phase & quarter) != 0 ? quarter - within : within;
  const int* c = table + 3 * ((folded & (quarter - 1)) >> path.place_bits);

  const long long place = folded & ((1U << path.place_bits) - 1);
  const long long short_place = place >> (path.place_bits - path.square_bits);
  const long long square = short_place * short_place >> path.square_bits;
  constexpr int kGuard = 1 << kUnitGuardBits;
  long long sine = c[0] * kGuard + (c[1] * place * kGuard >> path.place_bits) -
                   (c[2] * square * kGuard >> path.square_bits);
  // At multiples of a quarter turn the result is exactly 0 or 1, without the table.
  if (within == 0) sine = folded == 0 ? 0 : kGuard << path.coefficient_bits;
  return static_cast<int>((phase & 2 * quarter) != 0 ? -sine : sine);
}

/// The unit as a program sees it: the phase is rounded to the datapath, and the results to floats.
POLYTRIG_UNIT_FUNCTION void unit_sincos(const Datapath& path, const int* table, float phase_turns,
                                        float* sine, float* cosine) {
  const int quarter = 1 << path.phase_bits;
  const int phase = static_cast<int>(rintf((phase_turns - rintf(phase_turns)) * 4 * quarter));
  const float last_bit = 1.0F / (1 << (path.coefficient_bits + kUnitGuardBits));
  *sine = last_bit * unit_sine(path, table, phase);
  *cosine = last_bit * unit_sine(path, table, phase + quarter);
}

}  // namespace polytrig::kernels
