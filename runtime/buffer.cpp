#include "runtime/buffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/driver.hpp"

namespace polytrig::runtime {

DeviceBuffer::DeviceBuffer(std::size_t bytes) : bytes_(bytes) {
  // The driver refuses an empty allocation.
  cuda::check(cuda::driver().allocate(&address_, std::max<std::size_t>(bytes, 1)),
              fmt::format("allocating {} bytes", bytes));
}

DeviceBuffer::~DeviceBuffer() {
  if (address_ != 0) cuda::driver().free(address_);
}

void DeviceBuffer::fill(unsigned char byte) const {
  cuda::check(cuda::driver().fill(address_, byte, bytes_), "filling a buffer");
}

void DeviceBuffer::copy_from_host(const void* source) const {
  cuda::check(cuda::driver().copy_to_device(address_, source, bytes_), "copying to the GPU");
}

void DeviceBuffer::copy_from(const DeviceBuffer& source) const {
  if (source.bytes_ != bytes_) throw std::logic_error("copying between buffers of different sizes");
  cuda::check(cuda::driver().copy_on_device(address_, source.address_, bytes_), "copying a buffer");
}

void DeviceBuffer::copy_to_host(void* target) const {
  cuda::check(cuda::driver().copy_to_host(target, address_, bytes_), "copying from the GPU");
}

}  // namespace polytrig::runtime
