#include "fourier_sum/cpu/operands.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fourier_sum/cpu/tile.hpp"

namespace polytrig::fourier_sum::cpu {
namespace {

/// A column's largest weight is scaled to about 2 to this power. That leaves a float room above for
/// the sums, and keeps all but negligible weights clear of the subnormals, which are slow.
constexpr int kWeightExponent = 64;

/// Calls visit(row, column, part, value) for each real number of the matrix.
template <class Visit>
void for_each_part(const Matrix& matrix, const Visit& visit) {
  const int parts = is_complex(matrix.element) ? 2 : 1;
  const auto walk = [&](const auto* data) {
    for (long long row = 0; row < matrix.rows; ++row) {
      const long long start = matrix.row_offset(row);
      for (long long column = 0; column < matrix.columns; ++column) {
        const auto* element = data + parts * (start + column * matrix.column_stride);
        visit(row, column, 0, element[0]);
        if (parts == 2) visit(row, column, 1, element[1]);
      }
    }
  };
  if (is_double(matrix.element)) return walk(static_cast<const double*>(matrix.data));
  walk(static_cast<const float*>(matrix.data));
}

Points copy_points(const Matrix& matrix, std::string_view name) {
  Points points{matrix.rows, std::vector<double>(padded_rows(matrix.rows) * matrix.columns),
                std::vector<Spread>(matrix.columns)};
  for_each_part(matrix, [&](long long row, long long term, int /*part*/, double value) {
    if (!std::isfinite(value)) refuse_not_finite(name, row, term);
    points.values[row * matrix.columns + term] = value;
    points.spreads[term].largest = std::max(points.spreads[term].largest, std::abs(value));
  });
  return points;
}

/// Multiplies a term by 2^exponent, or by 0 if it `vanishes`, and measures its spread.
void scale_term(Points& points, std::size_t term, int exponent, bool vanishes) {
  const std::size_t terms = points.spreads.size();
  double squares = 0;
  for (std::size_t i = term; i < points.values.size(); i += terms) {
    points.values[i] = vanishes ? 0 : std::ldexp(points.values[i], exponent);
    squares += points.values[i] * points.values[i];
  }
  if (vanishes) {
    points.spreads[term] = {};
  } else {
    points.spreads[term] = {std::ldexp(points.spreads[term].largest, exponent),
                            std::sqrt(squares / static_cast<double>(points.rows))};
  }
}

}  // namespace

long long padded_rows(long long rows) {
  return (rows + kTileOutputs - 1) / kTileOutputs * kTileOutputs;
}

Coordinates copy_coordinates(const Matrix& x, const Matrix& k, bool in_radians) {
  Coordinates copy{copy_points(x, "x"), copy_points(k, "k")};
  phase_bound_turns(copy.x.spreads, copy.k.spreads, in_radians);
  for (std::size_t term = 0; term < copy.x.spreads.size(); ++term) {
    const double largest_x = copy.x.spreads[term].largest;
    const double largest_k = copy.k.spreads[term].largest;
    const bool vanishes = largest_x * largest_k == 0;
    const int exponent = vanishes ? 0 : (std::ilogb(largest_k) - std::ilogb(largest_x)) / 2;
    scale_term(copy.x, term, exponent, vanishes);
    scale_term(copy.k, term, -exponent, vanishes);
  }
  const auto is_float = [](double value) { return static_cast<float>(value) == value; };
  copy.fits_floats =
      std::ranges::all_of(copy.x.values, is_float) && std::ranges::all_of(copy.k.values, is_float);
  return copy;
}

template <class Real>
void copy_weights(const Matrix& weights, Real* copy, double* unscales) {
  // `unscales` holds the columns' largest finite weights first, and then their scales.
  std::fill_n(unscales, weights.columns, 0);
  for_each_part(weights, [&](long long /*row*/, long long column, int /*part*/, double value) {
    if (std::isfinite(value)) unscales[column] = std::max(unscales[column], std::abs(value));
  });
  for (long long column = 0; column < weights.columns; ++column) {
    const int exponent = unscales[column] == 0 ? 0 : kWeightExponent - std::ilogb(unscales[column]);
    unscales[column] = std::ldexp(1.0, std::min(exponent, 1022));
  }

  const int parts = is_complex(weights.element) ? 2 : 1;
  const long long row_size = parts * weights.columns;
  for_each_part(weights, [&](long long row, long long column, int part, double value) {
    copy[row * row_size + parts * column + part] = static_cast<Real>(value * unscales[column]);
  });
  std::fill(copy + weights.rows * row_size, copy + padded_rows(weights.rows) * row_size, 0);
  for (long long column = 0; column < weights.columns; ++column) {
    unscales[column] = 1 / unscales[column];
  }
}

template void copy_weights(const Matrix&, float*, double*);
template void copy_weights(const Matrix&, double*, double*);

}  // namespace polytrig::fourier_sum::cpu
