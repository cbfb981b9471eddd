// From the workers' sums to the caller's array. Each total is written by one thread alone, and
// totals are added in a fixed order, so the results repeat bit for bit.
#pragma once

#include "fourier_sum/gpu/skeletons/inputs.cuh"

namespace polytrig::fourier_sum {

constexpr int kSpanVoxels = kGroups * kTileVoxels;
constexpr int kSpanTotals = kSpanVoxels * kColumns;

/// [voxel][column]: what a crew has summed for a span.
__device__ inline Complex<Total>* span_totals(const RoleWork& work, int crew, int span,
                                              bool is_first_of_crew) {
  // A lone role finishes a span that it has summed whole. So only a crew's first span and its
  // last must wait for sum_join, and those between can use the last one's memory.
  const long long slot = kRoles == 1 ? 2 * crew + (is_first_of_crew ? 0 : 1) : crew + span;
  return static_cast<Complex<Total>*>(work.totals) + slot * kSpanTotals;
}

template <class Real>
__device__ void add_to_total(Complex<Total>* total, Complex<Real> sum) {
  const Complex<Total> value = sum.template as<Total>();
  // No other thread adds here. An atomic only saves waiting for the old value.
  if constexpr (kArchitecture >= 90 && sizeof(Total) == sizeof(float)) {
    asm volatile("red.global.add.v2.f32 [%0], {%1, %2};"
                 :
                 : "l"(total), "f"(float(value.re)), "f"(float(value.im))
                 : "memory");
  } else {
    atomicAdd(&total->re, value.re);
    atomicAdd(&total->im, value.im);
  }
}

/// Reads past the first-level cache, which atomics bypass.
__device__ inline Complex<Total> load_total(const Complex<Total>* total) {
  const auto value =
      __ldcg(reinterpret_cast<const Either<sizeof(Total) == 4, float2, double2>*>(total));
  return {value.x, value.y};
}

/// When one sample outweighs the rest, its own dither cannot make the errors average out. So some
/// workers also dither each voxel, by a whole number of these steps. 710 / 113 is 2 pi to a float's
/// precision, so a step is exact as a half both in turns and in radians.
constexpr float kVoxelDitherStepTurns = 113 * 0x1p-18F;

/// Within half a turn.
__device__ inline float voxel_dither_steps(int voxel) {
  constexpr int kStepsPerTurn = 1 / kVoxelDitherStepTurns + 0.5F;
  return static_cast<int>(__umulhi(dither_bits(~voxel), kStepsPerTurn)) - kStepsPerTurn / 2;
}

template <class Worker>
__device__ Complex<Total> without_dither(Complex<Total> sum, int voxel) {
  if constexpr (!Worker::kDithersVoxels) return sum;
  Complex<float> back;
  __sincosf(static_cast<float>(-kTwoPi * kVoxelDitherStepTurns) * voxel_dither_steps(voxel),
            &back.im, &back.re);
  return sum * back.template as<Total>();
}

/// A column's weights were divided by 2 to this power.
__device__ inline int weight_exponent(const Arguments& arguments, int column) {
  return kScalesWeights ? arguments.weight_exponents[column] : 0;
}

__device__ inline Complex<Given> unscaled(Complex<Total> sum, int exponent) {
  const Complex<Given> scaled = sum.template as<Given>();
  return {times_power_of_two(scaled.re, exponent), times_power_of_two(scaled.im, exponent)};
}

__device__ inline Complex<Given>* result_address(const Matrix& out, int voxel, int column) {
  return static_cast<Complex<Given>*>(out.data) + out.row_offset(voxel) +
         column * out.column_stride;
}

__device__ inline void write_result(const Arguments& arguments, int voxel, int column,
                                    Complex<Total> sum) {
  Complex<Given>* target = result_address(arguments.out, voxel, column);
  const Complex<Given> result = unscaled(sum, weight_exponent(arguments, column));
  if (voxel < arguments.out.rows && column < arguments.out.columns) *target = result;
}

/// A warp turns the totals of its own tile into results. Every role must have summed the whole
/// span, with the crew of this number.
template <class Roles>
__device__ void finish_tile(const Arguments& arguments, int crew, int span, bool is_first_of_crew,
                            int member) {
  constexpr int kCount = kTileVoxels * kColumns;
  const int first_voxel = span * kSpanVoxels + member * kTileVoxels;
  __syncwarp();
  // Lanes must not branch apart here, or the main loop loses its uniform registers. A lane past the
  // end repeats the last total. Several loads are under way at once.
  constexpr int kBatch = kCount >= 4 * kLanes ? 4 : (kCount + kLanes - 1) / kLanes;
#pragma unroll 1
  for (int first = 0; first < kCount; first += kBatch * kLanes) {
    const auto index = [&](int i) { return min(first + i * kLanes + lane(), kCount - 1); };
    const auto voxel = [&](int i) { return first_voxel + index(i) / kColumns; };
    Complex<Total> sums[kBatch];
    Roles::for_each([&](auto role) {
      const Complex<Total>* totals =
          span_totals(arguments.roles[role.kIndex], crew, span, is_first_of_crew) + member * kCount;
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const Complex<Total> sum = without_dither<typename decltype(role)::Worker>(
            load_total(totals + index(i)), voxel(i));
        sums[i] = role.kIndex == 0 ? sum : sums[i] + sum;
      }
    });
#pragma unroll
    for (int i = 0; i < kBatch; ++i)
      write_result(arguments, voxel(i), index(i) % kColumns, sums[i]);
  }
  __syncwarp();
}

/// The crews that have a part in a span.
struct CrewRange {
  int first, last;

  __device__ CrewRange(const RoleWork& work, int span)
      : first(1LL * span * work.runs / work.crew_runs),
        last(((span + 1LL) * work.runs - 1) / work.crew_runs) {}
};

/// Adds one total of every `parts`-th crew that has a part in the span.
__device__ inline Complex<Total> add_crews(const RoleWork& work, int span, int index, int part,
                                           int parts) {
  Complex<Total> sum{};
  if (work.runs == 0) return sum;
  const CrewRange crews(work, span);
#pragma unroll 4
  for (int crew = crews.first + part; crew <= crews.last; crew += parts) {
    const bool starts_here = crew * work.crew_runs >= 1LL * span * work.runs;
    sum = sum + load_total(span_totals(work, crew, span, starts_here) + index);
  }
  return sum;
}

}  // namespace polytrig::fourier_sum
