#include "apps/calls/array.hpp"

#include <cmath>
#include <cstring>

namespace polytrig::apps::calls {
namespace {

std::uint64_t sign_bit_of(Type type) { return 1ULL << (8 * lane_bytes(type) - 1); }

}  // namespace

// A positive number's bits equal its ordinal, its rank among the numbers of its type. Both devices
// are little-endian.
Bytes encode(std::span<const double> values, Type type) {
  Bytes bytes(values.size() * lane_bytes(type));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint64_t bits = kernels::ordinal_of(std::abs(values[i]), type);
    if (std::signbit(values[i])) bits |= sign_bit_of(type);
    std::memcpy(&bytes[i * lane_bytes(type)], &bits, lane_bytes(type));
  }
  return bytes;
}

std::vector<double> decode(std::span<const unsigned char> bytes, Type type) {
  const std::int64_t last_finite = kernels::ordinal_of(kernels::largest_finite(type), type);
  std::vector<double> values(bytes.size() / lane_bytes(type));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[i * lane_bytes(type)], lane_bytes(type));
    const auto ordinal = static_cast<std::int64_t>(bits & ~sign_bit_of(type));
    const double magnitude = ordinal <= last_finite ? kernels::value_at(ordinal, type) : NAN;
    values[i] = (bits & sign_bit_of(type)) != 0 ? -magnitude : magnitude;
  }
  return values;
}

Array::Array(Bytes bytes, Device device) {
  if (device == Device::cpu) {
    host_ = std::move(bytes);
  } else if (!bytes.empty()) {
    device_ = runtime::DeviceBuffer(bytes);
  }
}

Array Array::poisoned(std::size_t size, Device device) {
  constexpr unsigned char kEveryBit = 0xff;
  if (device == Device::cpu) return {Bytes(size, kEveryBit), device};
  Array array({}, device);
  array.device_ = runtime::DeviceBuffer(size);
  array.device_.fill(kEveryBit);
  return array;
}

void* Array::data() {
  return host_.empty() ? reinterpret_cast<void*>(device_.address()) : host_.data();
}

Bytes Array::bytes() const { return host_.empty() ? device_.download<unsigned char>() : host_; }

}  // namespace polytrig::apps::calls
