// Arrays by name, from an .npz file or from a folder of .npy files.
#pragma once

#include <filesystem>
#include <functional>

#include "support/numpy/npz.hpp"

namespace polytrig::numpy {

/// Calls `use` with the arrays, which last only as long as that call. Every InputError, whether
/// from reading or from `use`, names the path.
void with_named_arrays(const std::filesystem::path& path,
                       const std::function<void(const NamedArrays&)>& use);

}  // namespace polytrig::numpy
