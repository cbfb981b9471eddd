#include "apps/calls/array.hpp"

#include <cmath>

#include "support/numpy/array.hpp"

namespace polytrig::apps::calls {
namespace {

const numpy::Element& lane_element(Type type) {
  return numpy::element_named('f' + std::to_string(8 * lane_bytes(type)));
}

}  // namespace

Bytes encode(std::span<const double> values, Type type) {
  numpy::Array array = numpy::zeros(lane_element(type), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) array.set(i, values[i]);
  return {array.bytes.begin(), array.bytes.end()};
}

std::vector<double> decode(std::span<const unsigned char> bytes, Type type) {
  const numpy::Element& element = lane_element(type);
  std::vector<double> values(bytes.size() / element.bytes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = element.load(reinterpret_cast<const char*>(&bytes[i * element.bytes]));
    values[i] = std::isfinite(value) ? value : NAN;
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
