// The arrays of a Fourier sum, from a file or from a recipe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/numpy/array.hpp"

namespace polytrig::apps::sum {

/// Each array is of f32 or f64. x and k have shape (..., D).
struct Input {
  numpy::Array x, k, w;
  std::vector<std::string> ignored_arrays{};  ///< The others in its file.
};

/// Reads x, k and w, in any letter case, from an .npz file or a folder of .npy files. Halves become
/// floats, and integers doubles. Throws InputError.
Input load_input(const std::filesystem::path& path);

/// Whether load_input would read an array of this name.
bool is_input_array(std::string_view name);

/// A sentence that names the ignored arrays, if there are any.
std::optional<std::string> ignored_arrays_note(const Input& input);

/// Uniform coordinates and complex Gaussian weights.
struct Recipe {
  int voxels = 4096;
  int samples = 2048;
  int terms = 3;
  int columns = 1;
  double phase_turns = 36;  ///< No phase is larger.
  bool is_double = false;
  int seed = 1;
};

/// `w` has a row for each sample or, for the adjoint, for each voxel.
Input synthesize(const Recipe& recipe, bool is_adjoint, bool in_radians);

std::string input_hash(const Input& input);

/// How the arrays line up in one direction of the sum.
struct Sizes {
  std::size_t inputs = 0;   ///< The rows of w.
  std::size_t outputs = 0;  ///< The rows of the result.
  std::size_t terms = 0;
  std::size_t columns = 0;
  std::vector<std::size_t> out_shape;

  [[nodiscard]] double pairs() const { return static_cast<double>(inputs) * outputs; }
};

/// x and k must have been accepted by a plan. Throws InputError if the shape of w does not fit.
Sizes sizes_of(const Input& input, bool is_adjoint);

}  // namespace polytrig::apps::sum
