#include "apps/sum/quality.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "apps/sum/reference.hpp"

namespace polytrig::apps::sum {
namespace {

constexpr double kMostSampledRows = 4096;
constexpr double kFewestSampledRows = 16;
/// The error of n rows is within this part of the whole one, over sqrt(n): four standard
/// deviations.
constexpr double kScatter = 4;

/// How many rows of the reference two cores compute in about a second.
double affordable_rows(const Sizes& sizes) {
  const double pair_ns = 30.0 + 6.0 * sizes.terms + 2.0 * sizes.columns;
  return 2e9 / (pair_ns * std::max<double>(sizes.inputs, 1));
}

/// A long double holds the square of any double.
std::vector<long double> column_squares(const numpy::Array& array, std::size_t columns) {
  const std::size_t parts = array.is_complex ? 2 : 1;
  std::vector<long double> squares(columns);
  for (std::size_t i = 0; i < array.size(); ++i) {
    const long double value = array[i];
    squares[i / parts % columns] += value * value;
  }
  return squares;
}

/// Each row's size as a voxel of MRI-Q, with all finite columns counting alike.
mriq::Output row_sizes(const numpy::Array& out, const Sizes& sizes) {
  const std::vector<long double> squares = column_squares(out, sizes.columns);
  mriq::Output rows{std::vector<float>(sizes.outputs), std::vector<float>(sizes.outputs)};
  for (std::size_t i = 0; i < out.size(); ++i) {
    const long double value = out[i];
    const auto part = static_cast<float>(value * value / squares[i / 2 % sizes.columns]);
    if (std::isfinite(part)) rows.re[i / 2 / sizes.columns] += part;
  }
  for (float& size : rows.re) size = std::sqrt(size);
  return rows;
}

double root_ratio(long double error_squares, long double squares) {
  if (error_squares == 0) return 0;
  const auto ratio = static_cast<double>(std::sqrt(error_squares / squares));
  return std::isnan(ratio) ? std::numeric_limits<double>::infinity() : ratio;
}

Reference reference_on(double most_rows, const Input& input, const Definition& definition,
                       const numpy::Array& estimate, const Progress& progress) {
  Reference reference{sizes_of(input, definition.is_adjoint)};
  const auto outputs = static_cast<int>(reference.sizes.outputs);
  if (most_rows < outputs) {
    reference.rows =
        mriq::draw_voxels(row_sizes(estimate, reference.sizes), static_cast<int>(most_rows));
  } else {
    for (int row = 0; row < outputs; ++row) reference.rows.push_back({row, 1});
  }
  std::vector<int> rows(reference.rows.size());
  std::ranges::transform(reference.rows, rows.begin(), &mriq::Draw::voxel);
  reference.exact = exact_rows(input, definition, rows, progress);
  return reference;
}

}  // namespace

Check usual_check(const Sizes& sizes) {
  return static_cast<double>(sizes.outputs) <= affordable_rows(sizes) ? Check::full : Check::sample;
}

Reference make_reference(const Input& input, const Definition& definition, Check check,
                         const numpy::Array& estimate, const Progress& progress) {
  const Sizes sizes = sizes_of(input, definition.is_adjoint);
  const double rows = check == Check::sample
                          ? std::clamp(affordable_rows(sizes), kFewestSampledRows, kMostSampledRows)
                          : static_cast<double>(sizes.outputs);
  return reference_on(rows, input, definition, estimate, progress);
}

Quality assess(const numpy::Array& out, const numpy::Array& w, const Reference& reference) {
  const std::size_t columns = reference.sizes.columns;
  const std::vector<long double> weight_squares = column_squares(w, columns);
  const std::vector<long double> out_squares = column_squares(out, columns);
  Quality quality;
  for (std::size_t c = 0; c < columns; ++c) {
    if (!std::isfinite(weight_squares[c])) {
      ++quality.unchecked_columns;
      continue;
    }
    // A value that is not finite counts even if the sample misses it.
    long double error_squares = std::isfinite(out_squares[c]) ? 0 : out_squares[c];
    long double exact_squares = 0;
    for (std::size_t i = 0; i < reference.rows.size(); ++i) {
      const auto [row, stratum] = reference.rows[i];
      const std::complex<long double> exact = reference.exact[i * columns + c];
      const std::size_t place = 2 * (row * columns + c);
      error_squares +=
          stratum * std::norm(std::complex<long double>(out[place], out[place + 1]) - exact);
      exact_squares += stratum * std::norm(exact);
    }
    const double error = root_ratio(
        error_squares, std::max(exact_squares, reference.sizes.outputs * weight_squares[c]));
    if (error > quality.error) quality.worst_column = static_cast<int>(c);
    quality.error = std::max(quality.error, error);
    quality.rel_l2_error = std::max(quality.rel_l2_error, root_ratio(error_squares, exact_squares));
  }
  return quality;
}

Quality assess_against(double tolerance, const Input& input, const Definition& definition,
                       const numpy::Array& out, Reference& reference, const Progress& progress) {
  for (;;) {
    const Quality quality = assess(out, input.w, reference);
    const auto rows = static_cast<double>(reference.rows.size());
    const bool is_in_doubt =
        quality.error > tolerance && quality.error < tolerance * (1 + kScatter / std::sqrt(rows));
    if (!is_in_doubt || !reference.is_sampled() || rows >= kMostSampledRows) return quality;
    reference =
        reference_on(std::min(4 * rows, kMostSampledRows), input, definition, out, progress);
  }
}

}  // namespace polytrig::apps::sum
