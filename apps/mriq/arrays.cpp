#include "apps/mriq/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "polytrig/error.hpp"
#include "support/hash.hpp"
#include "support/numpy/npy.hpp"
#include "support/text.hpp"

namespace polytrig::apps::mriq {
namespace {

/// Letter case and underscores do not count: phi_r is phiR.
bool is_spelling_of(std::string_view stored_name, std::string_view name) {
  std::string plain = lower_case(stored_name);
  std::erase(plain, '_');
  return plain == lower_case(name);
}

/// The user's own name for an array.
std::optional<std::string> stored_name_of(const numpy::NamedArrays& arrays, std::string_view name) {
  std::optional<std::string> found;
  for (const auto& entry : arrays) {
    if (!is_spelling_of(entry.first, name)) continue;
    if (found) throw InputError(fmt::format("two arrays could be '{}'", name));
    found = entry.first;
  }
  return found;
}

std::vector<double> every_nth(const numpy::Array& array, std::size_t first, std::size_t stride) {
  std::vector<double> values(array.size() / stride);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array[first + i * stride];
  return values;
}

/// Reads arrays that have one element each for the same samples or voxels. Its messages use the
/// names that the arrays were stored under.
class MatchingArrays {
 public:
  MatchingArrays(const numpy::NamedArrays& arrays, bool must_be_finite)
      : arrays_(arrays), must_be_finite_(must_be_finite) {}

  std::vector<double> real(std::string_view name) {
    const numpy::Array array = take(name);
    if (array.is_complex) throw InputError(fmt::format("{} is complex, not real", taken_.back()));
    return every_nth(array, 0, 1);
  }

  /// From the two parts if they are there, else from the array `whole`.
  ComplexArray<double> complex(std::string_view whole, std::string_view re, std::string_view im) {
    if (stored_name_of(arrays_, re) || !stored_name_of(arrays_, whole)) return {real(re), real(im)};
    const numpy::Array array = take(whole);
    if (array.is_complex) return {every_nth(array, 0, 2), every_nth(array, 1, 2)};
    return {every_nth(array, 0, 1), std::vector<double>(array.size())};
  }

  [[nodiscard]] bool took(const std::string& name) const {
    return std::ranges::find(taken_, name) != taken_.end();
  }

 private:
  numpy::Array take(std::string_view wanted) {
    const std::optional<std::string> name = stored_name_of(arrays_, wanted);
    if (!name) {
      std::vector<std::string> names;
      for (const auto& entry : arrays_) names.push_back(entry.first);
      throw InputError(
          fmt::format("there is no array called '{}' among [{}]", wanted, fmt::join(names, ", ")));
    }
    numpy::Array array = arrays_.at(*name)();
    match(*name, array);
    if (must_be_finite_) require_finite(*name, array);
    taken_.push_back(*name);
    return array;
  }

  void match(const std::string& name, const numpy::Array& array) {
    // A flat array goes with any shape, but (2, 3) beside (3, 2) would pair the wrong numbers.
    std::vector<std::size_t> shape = array.shape;
    std::erase(shape, 1);
    if (shape.size() > 1 && shape_.empty()) shape_ = shape;
    if (shape.size() > 1 && shape != shape_) {
      throw InputError(fmt::format("{} has shape {}, but the arrays before it have ({})", name,
                                   shape_text(array), fmt::join(shape_, ", ")));
    }
    const std::size_t count = array.size() / (array.is_complex ? 2 : 1);
    if (taken_.empty()) count_ = count;
    if (count != count_) {
      throw InputError(
          fmt::format("{} has {} values, but {} has {}", name, count, taken_.front(), count_));
    }
  }

  static void require_finite(const std::string& name, const numpy::Array& array) {
    for (std::size_t i = 0; i < array.size(); ++i) {
      const auto value = static_cast<float>(array[i]);
      if (std::isfinite(value)) continue;
      throw InputError(fmt::format("{}[{}] is {}", name, array.is_complex ? i / 2 : i,
                                   std::isnan(value) ? "NaN" : "infinite as a float"));
    }
  }

  const numpy::NamedArrays& arrays_;
  bool must_be_finite_;
  std::vector<std::string> taken_;
  std::vector<std::size_t> shape_;
  std::size_t count_ = 0;
};

numpy::Array flat_array(const std::vector<float>& values) {
  return numpy::float_array(values, {values.size()});
}

}  // namespace

Input input_from_arrays(const numpy::NamedArrays& arrays) {
  constexpr std::size_t kPhiRe = 6;
  if (!stored_name_of(arrays, "kx") && stored_name_of(arrays, "k") && stored_name_of(arrays, "w")) {
    throw InputError("it has k and w, not MRI-Q's kx, ky, kz and phi: use 'polytrig sum'");
  }
  MatchingArrays samples(arrays, true);
  MatchingArrays voxels(arrays, true);
  Input input;
  for (std::size_t i = 0; i < kPhiRe; ++i) {
    set_array(input, i, (kInputArrays[i].per_voxel ? voxels : samples).real(kInputArrays[i].name));
  }
  ComplexArray<double> phi = samples.complex("phi", "phiR", "phiI");
  set_array(input, kPhiRe, std::move(phi.re));
  set_array(input, kPhiRe + 1, std::move(phi.im));
  validate(input);
  for (const auto& [name, read] : arrays) {
    if (!samples.took(name) && !voxels.took(name)) input.ignored_arrays.push_back(name);
  }
  return input;
}

ComplexArray<double> unrounded_output_from_arrays(const numpy::NamedArrays& arrays) {
  ComplexArray<double> q = MatchingArrays(arrays, false).complex("Q", "Qr", "Qi");
  check_counts(1, std::ssize(q.re));
  return q;
}

Output output_from_arrays(const numpy::NamedArrays& arrays) {
  return converted<float>(unrounded_output_from_arrays(arrays));
}

bool is_input_array(std::string_view name) {
  return is_spelling_of(name, "phi") || std::ranges::any_of(kInputArrays, [&](const auto& array) {
           return is_spelling_of(name, array.name);
         });
}

bool is_output_array(std::string_view name) {
  return is_spelling_of(name, "Q") || is_spelling_of(name, "Qr") || is_spelling_of(name, "Qi");
}

std::string input_npz(const Input& input) {
  std::vector<std::pair<std::string, numpy::Array>> arrays;
  arrays.reserve(kInputArrays.size());
  for (std::size_t i = 0; i < kInputArrays.size(); ++i) {
    numpy::Array array = flat_array(input.*kInputArrays[i].values);
    if (!input.unrounded[i].empty()) {
      array.element = &numpy::element_named("f64");
      array.bytes = bytes_of(as_given(input, i));
    }
    arrays.emplace_back(kInputArrays[i].name, std::move(array));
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
