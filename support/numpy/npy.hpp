// NumPy's .npy files, versions 1 to 3: a magic word, a Python dictionary, then the numbers.
#pragma once

#include <filesystem>

#include "support/numpy/array.hpp"

namespace polytrig::numpy {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// Takes real, complex, integer and boolean types, in either byte order and in C or Fortran order.
/// The shape is checked against the size before anything is allocated. Throws InputError.
Array parse_npy(std::string_view file);

/// The same from a file; errors name the path.
Array read_npy(const std::filesystem::path& path);

std::string npy_bytes(const Array& array);

}  // namespace polytrig::numpy
