#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "polytrig/error.hpp"

namespace polytrig::runtime {

/// The GPU has too little free memory.
class OutOfMemory : public InputError {
 public:
  using InputError::InputError;
};

/// Memory on the GPU. Copies and fills are ordered with kernel launches.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t bytes);

  template <class T>
  explicit DeviceBuffer(const std::vector<T>& values) : DeviceBuffer(values.size() * sizeof(T)) {
    copy_from_host(values.data());
  }

  DeviceBuffer(DeviceBuffer&& other) noexcept { *this = std::move(other); }
  DeviceBuffer& operator=(DeviceBuffer&& other) noexcept {
    std::swap(address_, other.address_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~DeviceBuffer();

  /// What a kernel takes as a pointer.
  [[nodiscard]] std::uint64_t address() const { return address_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void fill(unsigned char byte) const;
  void copy_from_host(const void* source) const;
  void copy_from(const DeviceBuffer& source) const;
  void copy_to_host(void* target) const;

  template <class T>
  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values((bytes_ + sizeof(T) - 1) / sizeof(T));
    copy_to_host(values.data());
    return values;
  }

 private:
  std::uint64_t address_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace polytrig::runtime
