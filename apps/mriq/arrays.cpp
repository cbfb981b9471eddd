#include "apps/mriq/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "apps/numpy/npy.hpp"
#include "kernels/support/text.hpp"
#include "remez/error.hpp"

namespace polytrig::apps::mriq {
namespace {

/// Letter case and underscores do not count: phi_r is phiR.
std::optional<numpy::Array> find_array(const numpy::NamedArrays& arrays, std::string_view name) {
  std::optional<numpy::Array> found;
  for (const auto& [stored_name, read] : arrays) {
    std::string plain = kernels::lower_case(stored_name);
    std::erase(plain, '_');
    if (plain != kernels::lower_case(name)) continue;
    if (found) throw InputError(fmt::format("two arrays could be '{}'", name));
    found = read();
  }
  return found;
}

std::vector<float> every_nth(const numpy::Array& array, std::size_t first, std::size_t stride) {
  std::vector<float> values(array.size() / stride);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(array[first + i * stride]);
  }
  return values;
}

/// Reads arrays that describe the same things, element by element.
class MatchingArrays {
 public:
  explicit MatchingArrays(const numpy::NamedArrays& arrays) : arrays_(arrays) {}

  std::vector<float> real(std::string_view name) {
    const numpy::Array array = take(name);
    if (array.is_complex) throw InputError(fmt::format("{} is complex, not real", name));
    return every_nth(array, 0, 1);
  }

  /// From the array `whole` if there is one, else from the two parts.
  Output complex(std::string_view whole, std::string_view re, std::string_view im) {
    if (find_array(arrays_, re) || !find_array(arrays_, whole)) return {real(re), real(im)};
    const numpy::Array array = take(whole);
    if (array.is_complex) return {every_nth(array, 0, 2), every_nth(array, 1, 2)};
    return {every_nth(array, 0, 1), std::vector<float>(array.size())};
  }

 private:
  numpy::Array take(std::string_view name) {
    std::optional<numpy::Array> array = find_array(arrays_, name);
    if (!array) {
      std::vector<std::string> names;
      for (const auto& entry : arrays_) names.push_back(entry.first);
      throw InputError(
          fmt::format("there is no array called '{}' among [{}]", name, fmt::join(names, ", ")));
    }
    // A flat array goes with any shape, but (2, 3) beside (3, 2) would pair the wrong numbers.
    std::vector<std::size_t> shape = array->shape;
    std::erase(shape, 1);
    if (shape.size() > 1 && shape_.empty()) shape_ = shape;
    if (shape.size() > 1 && shape != shape_) {
      throw InputError(fmt::format("{} has shape {}, but the arrays before it have ({})", name,
                                   shape_text(*array), fmt::join(shape_, ", ")));
    }
    return *std::move(array);
  }

  const numpy::NamedArrays& arrays_;
  std::vector<std::size_t> shape_;
};

numpy::Array flat_array(const std::vector<float>& values) {
  return numpy::float_array(values, {values.size()});
}

}  // namespace

Input input_from_arrays(const numpy::NamedArrays& arrays) {
  MatchingArrays samples(arrays);
  MatchingArrays voxels(arrays);
  Input input{.kx = samples.real("kx"),
              .ky = samples.real("ky"),
              .kz = samples.real("kz"),
              .x = voxels.real("x"),
              .y = voxels.real("y"),
              .z = voxels.real("z")};
  Output phi = samples.complex("phi", "phiR", "phiI");
  input.phi_re = std::move(phi.re);
  input.phi_im = std::move(phi.im);
  validate(input);
  return input;
}

Output output_from_arrays(const numpy::NamedArrays& arrays) {
  Output output = MatchingArrays(arrays).complex("Q", "Qr", "Qi");
  if (output.re.size() != output.im.size()) {
    throw InputError(
        fmt::format("Qr has {} values, but Qi has {}", output.re.size(), output.im.size()));
  }
  check_counts(1, std::ssize(output.re));
  return output;
}

std::string input_npz(const Input& input) {
  std::vector<std::pair<std::string, numpy::Array>> arrays;
  arrays.reserve(kInputArrays.size());
  for (const InputArray& array : kInputArrays) {
    arrays.emplace_back(array.name, flat_array(input.*array.values));
  }
  return numpy::npz_bytes(arrays);
}

std::string output_npz(const Output& output) {
  return numpy::npz_bytes({{"Qr", flat_array(output.re)}, {"Qi", flat_array(output.im)}});
}

std::string output_npy(const Output& output) {
  std::vector<float> pairs;
  for (std::size_t v = 0; v < output.re.size(); ++v) {
    pairs.insert(pairs.end(), {output.re[v], output.im[v]});
  }
  return npy_bytes(numpy::float_array(pairs, {output.re.size()}, true));
}

}  // namespace polytrig::apps::mriq
