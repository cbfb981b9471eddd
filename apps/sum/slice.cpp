#include "apps/sum/slice.hpp"

#include <cmath>

#include "apps/sum/reference.hpp"

namespace polytrig::apps::sum {

std::optional<Slice> middle_slice(const Input& input, const Definition& definition) {
  // The last axis holds the terms.
  const std::vector<std::size_t>& shape = (definition.is_adjoint ? input.k : input.x).shape;
  if (shape.size() < 3 || sizes_of(input, definition.is_adjoint).outputs == 0) return std::nullopt;
  std::size_t planes = 1;
  std::size_t middle = 0;
  for (std::size_t axis = 2; axis + 1 < shape.size(); ++axis) {
    planes *= shape[axis];
    middle = middle * shape[axis] + shape[axis] / 2;
  }
  Slice slice{.height = shape[0], .width = shape[1]};
  for (std::size_t pixel = 0; pixel < slice.height * slice.width; ++pixel) {
    slice.rows.push_back(static_cast<int>(pixel * planes + middle));
  }
  slice.exact = exact_rows(input, definition, slice.rows);
  return slice;
}

numpy::Array slice_images(const Slice& slice, const numpy::Array& out) {
  const std::size_t pixels = slice.rows.size();
  const std::size_t columns = slice.exact.size() / pixels;
  std::vector<float> images(2 * pixels);
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    double squares = 0;
    double error_squares = 0;
    for (std::size_t column = 0; column < columns; ++column) {
      const std::complex<double> exact = slice.exact[pixel * columns + column];
      const std::size_t place = 2 * (slice.rows[pixel] * columns + column);
      squares += std::norm(exact);
      error_squares += std::norm(std::complex(out[place], out[place + 1]) - exact);
    }
    images[pixel] = static_cast<float>(std::sqrt(squares));
    images[pixels + pixel] = static_cast<float>(std::sqrt(error_squares));
  }
  return numpy::float_array(images, {2, slice.height, slice.width});
}

}  // namespace polytrig::apps::sum
