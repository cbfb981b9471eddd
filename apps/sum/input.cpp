#include "apps/sum/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>
#include <numeric>

#include "polytrig/error.hpp"
#include "support/hash.hpp"
#include "support/numpy/named_arrays.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace polytrig::apps::sum {
namespace {

numpy::Array take(const numpy::NamedArrays& arrays, std::string_view wanted) {
  std::vector<std::string> names;
  std::vector<std::string> matches;
  for (const auto& entry : arrays) {
    names.push_back(entry.first);
    if (lower_case(entry.first) == wanted) matches.push_back(entry.first);
  }
  if (matches.size() > 1) throw InputError(fmt::format("two arrays could be '{}'", wanted));
  if (matches.empty()) {
    throw InputError(
        fmt::format("a sum needs x, k and w, but there is no array called '{}' among [{}]", wanted,
                    fmt::join(names, ", ")));
  }
  numpy::Array array = arrays.at(matches[0])();
  const bool fits_float = !array.element->is_integer && array.element->bytes <= sizeof(float);
  return convert(std::move(array), numpy::element_named(fits_float ? "f32" : "f64"));
}

std::vector<std::size_t> leading_shape(const numpy::Array& points) {
  return {points.shape.begin(), points.shape.end() - 1};
}

std::size_t product_of(const std::vector<std::size_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

/// Whether w has the leading shape of the points, and then at most one more axis.
bool fits(const numpy::Array& w, const numpy::Array& points) {
  const std::vector<std::size_t> leading = leading_shape(points);
  return (w.shape.size() == leading.size() || w.shape.size() == leading.size() + 1) &&
         std::equal(leading.begin(), leading.end(), w.shape.begin());
}

/// The likely reason why w does not fit.
const char* misfit_hint(const Input& input, bool is_adjoint) {
  if (fits(input.w, is_adjoint ? input.k : input.x)) {
    return is_adjoint ? ". It would fit the forward sum" : ". It would fit the adjoint";
  }
  std::vector<std::size_t> shape = input.w.shape;
  if (!shape.empty()) shape.erase(shape.begin());
  return shape == leading_shape(is_adjoint ? input.x : input.k) ? "; is it transposed?" : "";
}

}  // namespace

bool is_input_array(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower == "x" || lower == "k" || lower == "w";
}

Input load_input(const std::filesystem::path& path) {
  Input input;
  numpy::with_named_arrays(path, [&](const numpy::NamedArrays& arrays) {
    input = {take(arrays, "x"), take(arrays, "k"), take(arrays, "w")};
    for (const auto& entry : arrays) {
      if (!is_input_array(entry.first)) input.ignored_arrays.push_back(entry.first);
    }
  });
  return input;
}

std::optional<std::string> ignored_arrays_note(const Input& input) {
  if (input.ignored_arrays.empty()) return std::nullopt;
  return fmt::format("only x, k and w are read; these arrays are ignored: '{}'",
                     fmt::join(input.ignored_arrays, "', '"));
}

Input synthesize(const Recipe& recipe, bool is_adjoint, bool in_radians) {
  Random random(recipe.seed);
  const auto matrix = [&](std::size_t rows, std::size_t columns, bool is_complex) {
    numpy::Array array = zeros(numpy::element_named(recipe.is_double ? "f64" : "f32"),
                               rows * columns * (is_complex ? 2 : 1));
    array.shape = {rows, columns};
    array.is_complex = is_complex;
    return array;
  };
  Input input{matrix(recipe.voxels, recipe.terms, false),
              matrix(recipe.samples, recipe.terms, false),
              matrix(is_adjoint ? recipe.voxels : recipe.samples, recipe.columns, true)};
  constexpr double kTurn = 2 * std::numbers::pi;
  const double largest_k = 2 * recipe.phase_turns / recipe.terms * (in_radians ? kTurn : 1);
  for (std::size_t i = 0; i < input.x.size(); ++i) input.x.set(i, random.uniform(-0.5, 0.5));
  for (std::size_t i = 0; i < input.k.size(); ++i)
    input.k.set(i, random.uniform(-largest_k, largest_k));
  for (std::size_t i = 0; i < input.w.size(); i += 2) {
    const double size = std::sqrt(-std::log(1 - random.uniform()));
    const std::complex<double> weight = std::polar(size, random.uniform(0, kTurn));
    input.w.set(i, weight.real());
    input.w.set(i + 1, weight.imag());
  }
  return input;
}

std::string input_hash(const Input& input) {
  std::string layout;
  for (const numpy::Array* array : {&input.x, &input.k, &input.w}) {
    layout += fmt::format("{}{}{}", array->element->name, array->is_complex, shape_text(*array));
  }
  return content_hash({layout, input.x.bytes, input.k.bytes, input.w.bytes});
}

Sizes sizes_of(const Input& input, bool is_adjoint) {
  const numpy::Array& inputs = is_adjoint ? input.x : input.k;
  const numpy::Array& outputs = is_adjoint ? input.k : input.x;
  if (!fits(input.w, inputs)) {
    throw InputError(fmt::format(
        "w has shape {}, but it needs the leading shape of {}, which is {}, and then at most one "
        "axis of columns{}",
        shape_text(input.w), is_adjoint ? "x" : "k",
        numpy::shape_text({.shape = leading_shape(inputs)}), misfit_hint(input, is_adjoint)));
  }
  Sizes sizes{.inputs = product_of(leading_shape(inputs)),
              .outputs = product_of(leading_shape(outputs)),
              .terms = inputs.shape.back(),
              .columns = 1,
              .out_shape = leading_shape(outputs)};
  if (input.w.shape.size() == inputs.shape.size()) {
    sizes.out_shape.push_back(sizes.columns = input.w.shape.back());
  }
  return sizes;
}

}  // namespace polytrig::apps::sum
