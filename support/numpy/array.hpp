// Arrays of numbers whose type is known only at run time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace polytrig::numpy {

/// The limit on the size of an array, and of a file of arrays.
constexpr std::size_t kMaxArrayBytes = (std::size_t{1} << 31) - 1;

/// The type of an array's numbers, which NumPy calls its dtype.
struct Element {
  std::string_view name;  ///< Such as "f32".
  std::string_view code;  ///< NumPy's code, such as "f4". Empty for bf16, which NumPy lacks.
  std::size_t bytes;
  bool is_integer;
  double (*load)(const char* from);
  /// Rounds to nearest. Returns false, and stores nothing, if the type is an integer type that
  /// cannot hold the value exactly.
  bool (*store)(double value, char* to);
};

const std::vector<Element>& all_elements();

/// The type with this name. Throws InputError, listing the valid names.
const Element& element_named(std::string_view name);

struct Array {
  const Element* element = nullptr;
  std::vector<std::size_t> shape;
  bool is_complex = false;
  std::string bytes;  ///< Little-endian, in C order; a complex number is two elements.

  [[nodiscard]] std::size_t size() const { return bytes.size() / element->bytes; }
  [[nodiscard]] double operator[](std::size_t i) const {
    return element->load(&bytes[i * element->bytes]);
  }
  /// Throws InputError if the array's integer type cannot hold the value exactly.
  void set(std::size_t i, double value);
};

/// Throws InputError past kMaxArrayBytes.
Array zeros(const Element& element, std::size_t size);

/// The same numbers in another type. Throws as zeros() and Array::set do.
Array convert(Array array, const Element& element);

/// If `is_complex`, `values` holds (real, imaginary) pairs and `shape` counts those pairs.
Array float_array(const std::vector<float>& values, std::vector<std::size_t> shape,
                  bool is_complex = false);

/// The shape as Python prints it.
std::string shape_text(const Array& array);

}  // namespace polytrig::numpy
