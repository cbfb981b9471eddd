// Little-endian fields of binary files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "polytrig/error.hpp"

namespace polytrig::numpy {

/// `count` bytes from `offset` on. Throws InputError if the file ends before them.
inline std::string_view bytes_at(std::string_view file, std::size_t offset, std::size_t count) {
  if (offset > file.size() || count > file.size() - offset) {
    throw InputError("the file is truncated or damaged");
  }
  return file.substr(offset, count);
}

inline std::size_t number_at(std::string_view file, std::size_t offset, std::size_t width) {
  const std::string_view bytes = bytes_at(file, offset, width);
  std::size_t number = 0;
  for (std::size_t i = width; i-- > 0;) number = number << 8 | static_cast<std::uint8_t>(bytes[i]);
  return number;
}

inline std::string number_bytes(std::size_t number, std::size_t width) {
  std::string bytes;
  for (; bytes.size() < width; number >>= 8) bytes += static_cast<char>(number & 0xff);
  return bytes;
}

}  // namespace polytrig::numpy
