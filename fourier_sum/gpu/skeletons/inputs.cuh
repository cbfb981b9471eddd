// Reading voxels and samples, scaled so that x . k is the phase in turns.
#pragma once

#include "fourier_sum/gpu/skeletons/arguments.cuh"
#include "fourier_sum/gpu/skeletons/numbers.cuh"
#include "fourier_sum/gpu/skeletons/warp.cuh"

namespace polytrig::fourier_sum {

__device__ inline const Coordinate* axis_values(const Points& points, int axis) {
  return static_cast<const Coordinate*>(points.coordinates) + 1LL * axis * points.count;
}

/// Indices past the end stand for the last point, so padding has finite phases.
__device__ inline const Coordinate* address_of(const Points& points, int axis, int index) {
  return axis_values(points, axis) + static_cast<unsigned>(min(index, points.count - 1));
}

__device__ inline Coordinate coordinate(const Points& points, int axis, int index) {
  return times_power_of_two(__ldg(address_of(points, axis, index)), points.exponents[axis]);
}

/// Of the voxel `first + offset`. With resident samples no tile reaches past the end, so a constant
/// offset costs no instruction.
__device__ inline Coordinate voxel_coordinate(const Points& x, int axis, int first, int offset) {
  if constexpr (!kIsResident) return coordinate(x, axis, first + offset);
  return times_power_of_two(__ldg(axis_values(x, axis) + first + offset), x.exponents[axis]);
}

/// A warp has a tile's coordinates brought into the cache.
__device__ inline void prefetch_tile(const Points& points, int first) {
#pragma unroll 4
  for (int axis = 0; axis < kAxes; ++axis) {
    const Coordinate* address = address_of(points, axis, first + lane() * kTileVoxels / kLanes);
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
  }
}

/// Rows and columns past the end have no weight.
__device__ inline Complex<Given> given_weight(const Matrix& weights, int row, int column) {
  if (row >= weights.rows || column >= weights.columns) return {};
  const long long offset = weights.row_offset(row) + column * weights.column_stride;
  if constexpr (!kHasComplexWeights) return {static_cast<const Given*>(weights.data)[offset], 0};
  const Complex<Given> weight = static_cast<const Complex<Given>*>(weights.data)[offset];
  if constexpr (kSquaresWeights) return {fma(weight.re, weight.re, weight.im * weight.im), 0};
  return weight;
}

__device__ inline int exponent_above(Complex<Given> weight) {
  return max(exponent_above(weight.re), exponent_above(weight.im));
}

/// A path's errors are harmless when they are independent. But regular inputs repeat a few phases
/// thousands of times, and then the errors add up. So each sample's phases get a pseudo-random
/// offset, its dither, and its weight is multiplied by exp(-i offset), which cancels the offset.
__device__ inline unsigned dither_bits(unsigned index) {
  unsigned hash = (index + 1) * 0x9e3779b1U;
  hash = (hash ^ (hash >> 15)) * 0x85ebca6bU;
  return (hash ^ (hash >> 13)) * 0xc2b2ae35U;
}

/// Within half a turn, and exact as a float.
__device__ inline double dither_turns(unsigned index) {
  return 0x1p-24F * static_cast<float>(static_cast<int>(dither_bits(index)) >> 8);
}

struct Sample {
  const Arguments& arguments;
  int index;
  const int* weight_exponents;

  /// Within 1.
  __device__ double k(int axis) const { return unconverted_k(axis) * arguments.turns_per_unit; }

  /// What the rounding of k() left out.
  __device__ double k_rest(int axis) const {
    const double given = unconverted_k(axis);
    return fma(given, arguments.turns_per_unit_rest,
               fma(given, arguments.turns_per_unit, -k(axis)));
  }

  template <class Real>
  __device__ Complex<Real> weight(int column) const {
    const Complex<Given> given = given_weight(arguments.weights, index, column);
    const int exponent = kScalesWeights ? -weight_exponents[column] : 0;
    return Complex<Given>{times_power_of_two(given.re, exponent),
                          times_power_of_two(given.im, exponent)}
        .template as<Real>();
  }

 private:
  __device__ double unconverted_k(int axis) const { return coordinate(arguments.k, axis, index); }
};

}  // namespace polytrig::fourier_sum
