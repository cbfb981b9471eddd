#include "fourier_sum/interface/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "polytrig/error.hpp"

namespace polytrig::fourier_sum {
namespace {

/// No machine has this much memory, and offsets below it cannot overflow.
constexpr double kMaxSpanElements = 0x1p56;

int part_bytes(const polytrig_array& array) {
  return is_double(static_cast<Element>(array.type)) ? 8 : 4;
}

int element_bytes(const polytrig_array& array) {
  return fourier_sum::element_bytes(static_cast<Element>(array.type));
}

double element_count(Shape shape) {
  double count = 1;
  for (const std::int64_t size : shape) count *= static_cast<double>(size);
  return count;
}

/// The bytes from an array's lowest element to its highest.
struct Footprint {
  std::uintptr_t begin, end;
  bool has_gaps;
};

Footprint footprint_of(const polytrig_array& array) {
  const auto address = reinterpret_cast<std::uintptr_t>(array.data);
  Footprint footprint{address, address + element_bytes(array), false};
  for (int axis = 0; axis < array.rank; ++axis) {
    const std::int64_t bytes = (array.shape[axis] - 1) * array.strides[axis] * element_bytes(array);
    (bytes < 0 ? footprint.begin : footprint.end) += bytes;
  }
  footprint.has_gaps = static_cast<double>(footprint.end - footprint.begin) >
                       element_count(shape_of(array)) * element_bytes(array);
  return footprint;
}

}  // namespace

Element element_of(int type, std::string_view name) {
  if (type < POLYTRIG_FLOAT32 || type > POLYTRIG_COMPLEX128) {
    throw InputError(fmt::format("the type of {} is {}, which is no polytrig_type", name, type));
  }
  return static_cast<Element>(type);
}

Shape shape_of(const polytrig_array& array) {
  return {array.shape, static_cast<std::size_t>(array.rank)};
}

const polytrig_array& checked_array(const polytrig_array* array, std::string_view name) {
  if (array == nullptr) throw InputError(fmt::format("{} is NULL", name));
  element_of(array->type, name);
  if (array->device < POLYTRIG_CPU) {
    throw InputError(
        fmt::format("the device of {} is {}, but must be POLYTRIG_CPU or a GPU's ordinal", name,
                    array->device));
  }
  if (array->rank < 0 || array->rank > POLYTRIG_MAX_RANK) {
    throw InputError(
        fmt::format("{} has {} axes; the limit is {}", name, array->rank, +POLYTRIG_MAX_RANK));
  }
  const Shape shape = shape_of(*array);
  if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 0; })) {
    throw InputError(
        fmt::format("{} has a negative size in its shape {}", name, shape_text(shape)));
  }
  if (element_count(shape) == 0) return *array;

  double span = 0;
  for (int axis = 0; axis < array->rank; ++axis) {
    span +=
        std::abs(static_cast<double>(array->strides[axis])) * static_cast<double>(shape[axis] - 1);
  }
  if (span > kMaxSpanElements) {
    throw InputError(fmt::format("the shape and strides of {} span more than 2^56 elements", name));
  }
  if (array->data == nullptr) throw InputError(fmt::format("the data of {} is NULL", name));
  if (reinterpret_cast<std::uintptr_t>(array->data) % part_bytes(*array) != 0) {
    throw InputError(
        fmt::format("the data of {} is not aligned to {} bytes", name, part_bytes(*array)));
  }
  return *array;
}

Matrix matrix_of(const polytrig_array& array, int row_axes, std::string_view name) {
  const double rows = element_count(shape_of(array).first(row_axes));
  if (rows > kMaxRows) {
    throw InputError(fmt::format("{} has {:.0f} points; the limit is 2^30", name, rows));
  }
  const bool has_columns = array.rank > row_axes;
  Matrix matrix{.data = array.data,
                .element = static_cast<Element>(array.type),
                .rank = 1,
                .rows = static_cast<long long>(rows),
                .columns = has_columns ? array.shape[row_axes] : 1,
                .column_stride = has_columns ? array.strides[row_axes] : 1,
                .shape = {rows == 0 ? 0 : 1},
                .strides = {0}};
  if (matrix.rows == 0 || matrix.columns == 0) return matrix;
  for (int axis = 0; axis < row_axes; ++axis) {
    const long long size = array.shape[axis];
    if (size == 1) continue;
    const int last = matrix.rank - 1;
    if (matrix.shape[last] == 1 || matrix.strides[last] == size * array.strides[axis]) {
      matrix.shape[last] *= size;
    } else {
      matrix.shape[matrix.rank++] = size;
    }
    matrix.strides[matrix.rank - 1] = array.strides[axis];
  }
  return matrix;
}

void require_separate(const polytrig_array& w, const polytrig_array& out) {
  if (element_count(shape_of(out)) == 0) return;
  const Footprint written = footprint_of(out);
  bool overlaps_itself = static_cast<double>(written.end - written.begin) <
                         element_count(shape_of(out)) * element_bytes(out);
  for (int axis = 0; axis < out.rank; ++axis) {
    overlaps_itself |= out.shape[axis] > 1 && out.strides[axis] == 0;
  }
  if (overlaps_itself) throw InputError("the strides of out put several elements at one address");

  if (element_count(shape_of(w)) == 0) return;
  // Views with gaps may interleave, as two columns of one matrix do.
  const Footprint read = footprint_of(w);
  const bool ranges_meet = read.begin < written.end && written.begin < read.end;
  if (w.data == out.data || (ranges_meet && !read.has_gaps && !written.has_gaps)) {
    throw InputError("out overlaps w, but the sum cannot be done in place");
  }
}

std::string shape_text(Shape shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string device_text(int device) {
  return device == POLYTRIG_CPU ? "the CPU" : fmt::format("GPU {}", device);
}

std::string_view type_text(int type) {
  return std::array{"float32", "float64", "complex64", "complex128"}.at(type);
}

}  // namespace polytrig::fourier_sum
