// A plane of the result, for a picture of it and its error.
#pragma once

#include <complex>
#include <optional>
#include <vector>

#include "apps/sum/request.hpp"

namespace polytrig::apps::sum {

struct Slice {
  std::size_t height = 0, width = 0;
  std::vector<int> rows;                    ///< Of the result, one for each pixel.
  std::vector<std::complex<double>> exact;  ///< As [pixel][column].
};

/// The plane along the first two axes of the outputs, through the middle of any others. There is
/// none if the outputs are a flat list.
std::optional<Slice> middle_slice(const Input& input, const Definition& definition);

/// The exact result and the error of `out`, with shape (2, height, width). A pixel is the root sum
/// of squares of its columns, which is how the images of coils are combined.
numpy::Array slice_images(const Slice& slice, const numpy::Array& out);

}  // namespace polytrig::apps::sum
