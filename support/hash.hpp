#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace polytrig {

/// 32 hex digits that identify a sequence of byte strings (128-bit FNV-1a; not cryptographic).
std::string content_hash(const std::vector<std::string_view>& parts);

/// The memory of a vector, for hashing or writing.
template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace polytrig
