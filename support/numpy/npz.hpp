// NumPy's .npz files: a zip archive of .npy files, stored (savez) or deflated (savez_compressed).
#pragma once

#include <functional>
#include <map>

#include "support/numpy/array.hpp"

namespace polytrig::numpy {

constexpr std::string_view kNpzMagic = "PK\x03\x04";

/// Arrays by name, each read when it is called for, so that those of no concern need not be valid.
using NamedArrays = std::map<std::string, std::function<Array()>>;

/// `file` must outlive the result. Throws InputError, as reading an array does.
NamedArrays parse_npz(std::string_view file);

/// Throws InputError past kMaxArrayBytes.
std::string npz_bytes(const std::vector<std::pair<std::string, Array>>& arrays);

}  // namespace polytrig::numpy
