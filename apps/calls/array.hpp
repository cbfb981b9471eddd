// Arrays of numbers of any Type, in the memory of either device.
#pragma once

#include <span>
#include <vector>

#include "kernels/program/number_type.hpp"
#include "runtime/buffer.hpp"
#include "runtime/device.hpp"

namespace polytrig::apps::calls {

using Bytes = std::vector<unsigned char>;

/// The numbers in one argument of a function: two for f16x2.
constexpr int lanes_of(Type type) { return type == Type::f16x2 ? 2 : 1; }

/// The size of one number.
constexpr int lane_bytes(Type type) {
  if (type == Type::f16x2) return 2;
  return type == Type::f32 ? 4 : 8;
}

/// The values must be finite numbers of the type.
Bytes encode(std::span<const double> values, Type type);

/// What is not finite becomes NaN.
std::vector<double> decode(std::span<const unsigned char> bytes, Type type);

class Array {
 public:
  Array(Bytes bytes, Device device);

  /// An array with every bit set. That is a NaN in every type, so an element that a kernel fails to
  /// write cannot be mistaken for a result.
  static Array poisoned(std::size_t size, Device device);

  /// What the device's kernels take as a pointer.
  [[nodiscard]] void* data();
  [[nodiscard]] Bytes bytes() const;

 private:
  Bytes host_;
  runtime::DeviceBuffer device_;
};

}  // namespace polytrig::apps::calls
