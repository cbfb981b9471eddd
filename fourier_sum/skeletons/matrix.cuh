// A caller's array, seen as a matrix. The host and the device code both include this file.
#pragma once

#ifdef __CUDACC__
#define POLYTRIG_HOST_DEVICE __host__ __device__
#else
#define POLYTRIG_HOST_DEVICE
#endif

namespace polytrig::fourier_sum {

/// In the order of polytrig_type.
enum class Element : int { f32, f64, c64, c128 };

POLYTRIG_HOST_DEVICE constexpr bool is_complex(Element element) {
  return element == Element::c64 || element == Element::c128;
}

POLYTRIG_HOST_DEVICE constexpr bool is_double(Element element) {
  return element == Element::f64 || element == Element::c128;
}

POLYTRIG_HOST_DEVICE constexpr int element_bytes(Element element) {
  return (is_double(element) ? 8 : 4) * (is_complex(element) ? 2 : 1);
}

/// The rows are the array's leading axes, flattened with the last one fastest. Axes whose strides
/// allow it are merged, so `rank` is 1 for most arrays. Strides count elements.
struct Matrix {
  static constexpr int kMaxRank = 8;

  void* data;
  Element element;
  int rank;
  long long rows, columns;
  long long column_stride;
  long long shape[kMaxRank], strides[kMaxRank];  // NOLINT(modernize-avoid-c-arrays)

  /// Where a row starts, in elements from `data`.
  [[nodiscard]] POLYTRIG_HOST_DEVICE long long row_offset(long long row) const {
    if (rank == 1) return static_cast<unsigned>(row) * strides[0];
    long long offset = 0;
    // Rows fit 32 bits. On a GPU, a wider division is a call with branches.
    auto rest = static_cast<unsigned>(row);
#ifdef __CUDACC__
#pragma unroll 1
#endif
    for (int axis = rank - 1; axis > 0; --axis) {
      const auto length = static_cast<unsigned>(shape[axis]);
      offset += rest % length * strides[axis];
      rest /= length;
    }
    return offset + rest * strides[0];
  }
};

}  // namespace polytrig::fourier_sum
