// Kernels for a caller's arrays that do not depend on a method.
#include "fourier_sum/gpu/skeletons/points.cuh"

namespace polytrig::fourier_sum {

/// The whole block calls this. The order of the operations is fixed.
template <class Combine>
__device__ double reduce_block(double value, Combine combine) {
  __shared__ double values[kCopyThreads];
  values[threadIdx.x] = value;
  for (unsigned half = kCopyThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      values[threadIdx.x] = combine(values[threadIdx.x], values[threadIdx.x + half]);
  }
  __syncthreads();
  value = values[0];
  __syncthreads();
  return value;
}

/// Calls visit(row, value) for this thread's part of its block's axis.
template <class Visit>
__device__ void for_each_value(const Matrix& points, Visit visit) {
  for (long long row = blockIdx.x * kCopyThreads + threadIdx.x; row < points.rows;
       row += gridDim.x * kCopyThreads) {
    const long long offset = points.row_offset(row) + blockIdx.y * points.column_stride;
    visit(row, is_double(points.element) ? static_cast<const double*>(points.data)[offset]
                                         : static_cast<const float*>(points.data)[offset]);
  }
}

/// Makes a plan's own copy of x or k, and finds how large its values are. A row of blocks takes
/// one axis.
extern "C" __global__ void __launch_bounds__(kCopyThreads)
    copy_points(const __grid_constant__ Matrix points, void* copy, bool copies_doubles,
                PointSummary* summaries) {
  auto first_bad_row = static_cast<double>(points.rows);
  double largest = 0;
  for_each_value(points, [&](long long row, double value) {
    const long long offset = blockIdx.y * points.rows + row;
    if (copies_doubles) {
      static_cast<double*>(copy)[offset] = value;
    } else {
      static_cast<float*>(copy)[offset] = static_cast<float>(value);
    }
    if (!isfinite(value)) first_bad_row = fmin(first_bad_row, static_cast<double>(row));
    largest = fmax(largest, fabs(value));
  });
  first_bad_row = reduce_block(first_bad_row, [](double a, double b) { return fmin(a, b); });
  largest = reduce_block(largest, [](double a, double b) { return fmax(a, b); });

  double squares = 0;
  if (largest > 0) {
    for_each_value(
        points, [&](long long, double value) { squares += value / largest * (value / largest); });
  }
  squares = reduce_block(squares, [](double a, double b) { return a + b; });
  if (threadIdx.x == 0) {
    summaries[blockIdx.y * gridDim.x + blockIdx.x] = {static_cast<long long>(first_bad_row),
                                                      largest, squares};
  }
}

/// The sum of no samples.
extern "C" __global__ void __launch_bounds__(kCopyThreads) clear_matrix(const Matrix out) {
  for (long long i = blockIdx.x * kCopyThreads + threadIdx.x; i < out.rows * out.columns;
       i += gridDim.x * kCopyThreads) {
    const long long offset = out.row_offset(i / out.columns) + i % out.columns * out.column_stride;
    if (is_double(out.element)) {
      static_cast<double2*>(out.data)[offset] = {};
    } else {
      static_cast<float2*>(out.data)[offset] = {};
    }
  }
}

}  // namespace polytrig::fourier_sum
