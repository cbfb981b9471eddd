// Telling the user where CUDA's own function is as fast as the generated one.
#pragma once

#include <string>

#include "kernels/search/search.hpp"

namespace polytrig::kernels {

/// Advice for a function other than a sine or a cosine. Empty if the header is the fastest.
std::string rival_advice(const Goal& goal, const SearchResult& winner);

}  // namespace polytrig::kernels
