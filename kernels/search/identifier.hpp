#pragma once

#include <string_view>

namespace polytrig::kernels {

/// Throws InputError unless a header can define a function of this name in C, C++ and CUDA.
void require_function_name(std::string_view name);

}  // namespace polytrig::kernels
