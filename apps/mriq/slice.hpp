// A plane of voxels, for a picture of Q and its error.
#pragma once

#include <optional>

#include "apps/mriq/reference.hpp"
#include "support/numpy/array.hpp"

namespace polytrig::apps::mriq {

struct Slice {
  std::size_t rows = 0, columns = 0;
  std::vector<int> voxels;  ///< Row by row: y ascends, and x within a row.
  ComplexArray<double> q;   ///< The float64 reference for these.
};

/// The plane of constant z nearest to 0, if its voxels fill a grid in x and y.
std::optional<Slice> middle_slice(const Problem& problem);

/// |Q| of the reference and |error| of the output, with shape (2, rows, columns).
numpy::Array slice_images(const Slice& slice, const Output& output);

}  // namespace polytrig::apps::mriq
