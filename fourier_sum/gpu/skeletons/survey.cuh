// Half precision spans few decades, so each column of weights is scaled by a power of two that
// brings its largest weight to the top of that range. The results are scaled back.
#pragma once

#include "fourier_sum/gpu/skeletons/inputs.cuh"

namespace polytrig::fourier_sum {

/// Scaled, a weight's parts are below 2 to this power, so they stay finite when it is turned.
constexpr int kWeightTopExponent = 14;

/// The block finds the largest `exponent(row, column)` in each column, over its part of the rows.
template <class Exponent>
__device__ void find_largest(int* largest, int rows, int part, int parts, Exponent exponent) {
  const int lowest = exponent_above(Given{0});
  if (threadIdx.x < kColumns) largest[threadIdx.x] = lowest;
  __syncthreads();
  const int rows_at_once = blockDim.x / kColumns;
  const int column = threadIdx.x % kColumns;
  int own = lowest;
#pragma unroll 4
  for (int row = part * rows_at_once + threadIdx.x / kColumns; row < rows;
       row += parts * rows_at_once) {
    own = max(own, exponent(row, column));
  }
  atomicMax(largest + column, own);
  __syncthreads();
}

__device__ inline void survey_weights(int* largest, const Matrix& weights, int part, int parts) {
  find_largest(largest, static_cast<int>(weights.rows), part, parts, [&](int row, int column) {
    return exponent_above(given_weight(weights, row, column));
  });
}

/// Every block of sum_pack finds the same exponents, and the first keeps them for the results.
__device__ inline void find_weight_exponents(int* exponents, const Arguments& arguments) {
  if (arguments.survey_blocks == 0) {
    survey_weights(exponents, arguments.weights, 0, 1);
  } else {
    find_largest(exponents, arguments.survey_blocks, 0, 1,
                 [&](int row, int column) { return arguments.surveyed[row * kColumns + column]; });
  }
  if (threadIdx.x < kColumns) {
    exponents[threadIdx.x] -= kWeightTopExponent;
    if (blockIdx.x == 0) arguments.weight_exponents[threadIdx.x] = exponents[threadIdx.x];
  }
  __syncthreads();
}

}  // namespace polytrig::fourier_sum
