#include "support/numpy/npy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/files.hpp"
#include "support/numpy/bytes.hpp"
#include "support/text.hpp"

namespace polytrig::numpy {
namespace {

/// NumPy's own limit.
constexpr std::size_t kMaxDimensions = 64;
/// The numbers start at a multiple of this.
constexpr std::size_t kNpyAlignment = 64;

[[noreturn]] void refuse_header(std::string_view key) {
  throw InputError(fmt::format("the header has no valid '{}'", key));
}

/// The rest of the dictionary, from the value of `key` on.
std::string_view header_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_header(key);
  return trim(header.substr(colon + 1));
}

/// What stands between the first character of the value and `closing`.
std::string_view enclosed_value(std::string_view header, std::string_view key,
                                std::string_view opening, std::string_view closing) {
  const std::string_view value = header_value(header, key);
  const std::size_t end = value.find_first_of(closing, 1);
  if (value.find_first_of(opening) != 0 || end == std::string_view::npos) refuse_header(key);
  return value.substr(1, end - 1);
}

/// Sets the array's type, and returns whether it is big-endian.
bool read_type(std::string_view header, Array& array) {
  if (header_value(header, "descr").starts_with('[')) {
    throw InputError("the array has named fields; save each as an array of its own");
  }
  const std::string_view descr = enclosed_value(header, "descr", "'\"", "'\"");
  std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  array.is_complex = code == "c8" || code == "c16";
  if (array.is_complex) code = code == "c8" ? "f4" : "f8";
  const auto element = std::ranges::find(all_elements(), code, &Element::code);
  if (code.empty() || element == all_elements().end()) {
    throw InputError(code.starts_with('O')
                         ? "the array holds Python objects; convert it with astype(float)"
                         : fmt::format("the array's type '{}' is not one of NumPy's integers, "
                                       "float16 to float64, complex64 and complex128",
                                       descr));
  }
  array.element = &*element;
  return descr.starts_with('>');
}

std::vector<std::size_t> read_shape(std::string_view header) {
  std::vector<std::string> words = split(enclosed_value(header, "shape", "(", ")"), ',');
  if (words.back().empty()) words.pop_back();
  if (words.size() > kMaxDimensions) refuse_header("shape");
  std::vector<std::size_t> shape;
  for (std::string& word : words) {
    if (word.ends_with('L')) word.pop_back();  // Python 2 marked long integers so.
    const long long length = parse_integer(word).value_or(-1);
    if (length < 0) refuse_header("shape");
    shape.push_back(length);
  }
  return shape;
}

std::string to_c_order(std::string_view fortran, const std::vector<std::size_t>& shape,
                       std::size_t item_bytes) {
  std::string ordered(fortran.size(), '\0');
  for (std::size_t from = 0; from < fortran.size() / item_bytes; ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const std::size_t length : shape) {
      to = to * length + rest % length;
      rest /= length;
    }
    fortran.copy(&ordered[to * item_bytes], item_bytes, from * item_bytes);
  }
  return ordered;
}

void check_data_size(const Array& array, std::size_t item_bytes, std::size_t data_bytes) {
  auto needed = static_cast<double>(item_bytes);
  for (const std::size_t length : array.shape) needed *= static_cast<double>(length);
  if (needed == static_cast<double>(data_bytes)) return;
  throw InputError(fmt::format("the file is {}: it has {} bytes of numbers, but shape {} needs {}",
                               needed > data_bytes ? "truncated" : "oversized", data_bytes,
                               shape_text(array), needed));
}

}  // namespace

Array parse_npy(std::string_view file) {
  if (!file.starts_with(kNpyMagic)) throw InputError("this is not a .npy file");
  const std::size_t version = number_at(file, 6, 1);
  if (version < 1 || version > 3) {
    throw InputError(fmt::format("the .npy format's version is {}, not 1, 2 or 3", version));
  }
  const std::size_t width = version == 1 ? 2 : 4;
  const std::string_view header = bytes_at(file, 8 + width, number_at(file, 8, width));
  const std::string_view data = file.substr(8 + width + header.size());

  Array array{.shape = read_shape(header)};
  const bool is_big_endian = read_type(header, array);
  const std::string_view order = header_value(header, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) refuse_header("fortran_order");
  const std::size_t bytes = array.element->bytes;
  const std::size_t item_bytes = array.is_complex ? 2 * bytes : bytes;
  check_data_size(array, item_bytes, data.size());

  array.bytes =
      order.starts_with("True") ? to_c_order(data, array.shape, item_bytes) : std::string(data);
  for (std::size_t i = 0; is_big_endian && i < data.size(); i += bytes) {
    std::reverse(array.bytes.data() + i, array.bytes.data() + i + bytes);
  }
  return array;
}

Array read_npy(const std::filesystem::path& path) {
  const std::string file = read_file(path, kMaxArrayBytes);
  try {
    return parse_npy(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("'{}': {}", path.string(), error.what()));
  }
}

std::string npy_bytes(const Array& array) {
  const std::string code = array.is_complex ? fmt::format("c{}", 2 * array.element->bytes)
                                            : std::string(array.element->code);
  std::string header = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': {}, }}",
                                   code, shape_text(array));
  const std::string opening = std::string(kNpyMagic) + number_bytes(1, 2);
  while ((opening.size() + 2 + header.size() + 1) % kNpyAlignment != 0) header += ' ';
  header += '\n';
  return opening + number_bytes(header.size(), 2) + header + array.bytes;
}

}  // namespace polytrig::numpy
