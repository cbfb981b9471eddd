// NumPy's .npz files: a zip archive of .npy files, stored (savez) or deflated (savez_compressed).
#pragma once

#include <functional>
#include <map>

#include "support/numpy/array.hpp"

namespace polytrig::numpy {

constexpr std::string_view kNpzMagic = "PK\x03\x04";

/// Maps each array's name to a function that reads it. An array that is never read may be of a type
/// that is not supported.
using NamedArrays = std::map<std::string, std::function<Array()>>;

/// `file` must outlive the result. Throws InputError, as reading an array does.
NamedArrays parse_npz(std::string_view file);

/// Throws InputError past kMaxArrayBytes.
std::string npz_bytes(const std::vector<std::pair<std::string, Array>>& arrays);

}  // namespace polytrig::numpy
