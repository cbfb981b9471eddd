#include "support/numpy/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "polytrig/error.hpp"
#include "support/hash.hpp"

namespace polytrig::numpy {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are used as they lie");

template <class T>
double load_native(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return static_cast<double>(value);
}

template <class T>
bool store_native(double value, char* to) {
  using Limits = std::numeric_limits<T>;
  if constexpr (Limits::is_integer) {
    const bool in_range =
        value >= static_cast<double>(Limits::min()) && value < std::ldexp(1, Limits::digits);
    if (!in_range || value != std::trunc(value)) return false;
  }
  const auto rounded = static_cast<T>(value);
  std::memcpy(to, &rounded, sizeof rounded);
  return true;
}

template <class T>
Element native_element(std::string_view name, std::string_view code) {
  return {name,           code,           sizeof(T), std::numeric_limits<T>::is_integer,
          load_native<T>, store_native<T>};
}

/// A sign, an exponent and kFractionBits in 16 bits.
template <int kFractionBits>
struct ShortFloat {
  static constexpr int kOne = 1 << kFractionBits;
  static constexpr int kInfinity = 0x8000 - kOne;
  static constexpr int kMinExponent = 2 - (1 << (14 - kFractionBits));

  static double load(const char* from) {
    const int bits = static_cast<int>(load_native<std::uint16_t>(from));
    const int magnitude = bits & 0x7fff;
    const int binade = std::max(magnitude / kOne - 1, 0);
    double value = std::ldexp(magnitude - binade * kOne, binade + kMinExponent - kFractionBits);
    if (magnitude >= kInfinity) value = magnitude == kInfinity ? INFINITY : NAN;
    return bits == magnitude ? value : -value;
  }

  static bool store(double value, char* to) {
    double magnitude = std::isnan(value) ? 0x7fff : kInfinity;
    if (std::isfinite(value)) {
      const int exponent = std::max(std::ilogb(value), kMinExponent);
      // A significand that rounds up to 2 carries into the exponent.
      const double significand = std::rint(std::ldexp(std::abs(value), kFractionBits - exponent));
      magnitude = std::min(magnitude, (exponent - kMinExponent) * kOne + significand);
    }
    return store_native<std::uint16_t>(magnitude + (std::signbit(value) ? 0x8000 : 0), to);
  }
};

}  // namespace

const std::vector<Element>& all_elements() {
  static const std::vector<Element> elements = {
      {"f16", "f2", 2, false, ShortFloat<10>::load, ShortFloat<10>::store},
      {"bf16", "", 2, false, ShortFloat<7>::load, ShortFloat<7>::store},
      native_element<float>("f32", "f4"),
      native_element<double>("f64", "f8"),
      native_element<std::int8_t>("i8", "i1"),
      native_element<std::int16_t>("i16", "i2"),
      native_element<std::int32_t>("i32", "i4"),
      native_element<std::int64_t>("i64", "i8"),
      native_element<std::uint8_t>("u8", "u1"),
      native_element<std::uint16_t>("u16", "u2"),
      native_element<std::uint32_t>("u32", "u4"),
      native_element<std::uint64_t>("u64", "u8"),
      {"bool", "b1", 1, true, load_native<std::uint8_t>, store_native<bool>}};
  return elements;
}

const Element& element_named(std::string_view name) {
  std::string names;
  for (const Element& element : all_elements()) {
    if (element.name == name) return element;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", element.name);
  }
  throw InputError(fmt::format("unknown type '{}'; the types are {}", name, names));
}

void Array::set(std::size_t i, double value) {
  if (!element->store(value, &bytes[i * element->bytes])) {
    throw InputError(fmt::format("the type {} cannot hold {}", element->name, value));
  }
}

Array zeros(const Element& element, std::size_t size) {
  if (size > kMaxArrayBytes / element.bytes) {
    throw InputError(fmt::format("{} numbers of type {} pass the limit of 2 GiB for an array", size,
                                 element.name));
  }
  return {.element = &element, .shape = {size}, .bytes = std::string(size * element.bytes, '\0')};
}

Array convert(Array array, const Element& element) {
  if (array.element == &element) return array;
  Array converted = zeros(element, array.size());
  converted.shape = array.shape;
  converted.is_complex = array.is_complex;
  for (std::size_t i = 0; i < array.size(); ++i) converted.set(i, array[i]);
  return converted;
}

Array float_array(const std::vector<float>& values, std::vector<std::size_t> shape,
                  bool is_complex) {
  return {&element_named("f32"), std::move(shape), is_complex, std::string(bytes_of(values))};
}

std::string shape_text(const Array& array) {
  return fmt::format("({}{})", fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
}

}  // namespace polytrig::numpy
