#include "apps/sum/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/parallel.hpp"

namespace polytrig::apps::sum {
namespace {

constexpr double kTwoPiHigh = 2 * std::numbers::pi;
constexpr double kTwoPiLow = 0x1.1a62633145c07p-52;
/// Sums of this many terms go on in long double.
constexpr std::size_t kRunTerms = 64;
/// Progress is reported after about this many pairs.
constexpr std::size_t kBatchPairs = 1 << 23;

std::vector<double> doubles_of(const numpy::Array& array) {
  std::vector<double> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array[i];
  return values;
}

/// a b in radians, less its whole turns.
double reduced_product(double a, double b, Unit unit) {
  const double product = a * b;
  const double lost = std::fma(a, b, -product);
  if (unit == Unit::turns) return kTwoPiHigh * (product - std::rint(product) + lost);
  const double turns = std::rint(product / kTwoPiHigh);
  return std::fma(-turns, kTwoPiHigh, product) + (lost - turns * kTwoPiLow);
}

class ExactSum {
 public:
  ExactSum(const Input& input, const Definition& definition)
      : sizes_(sizes_of(input, definition.is_adjoint)),
        unit_(definition.unit),
        sign_(definition.is_adjoint ? -definition.sign : definition.sign),
        inputs_(doubles_of(definition.is_adjoint ? input.x : input.k)),
        outputs_(doubles_of(definition.is_adjoint ? input.k : input.x)),
        weights_(sizes_.inputs * sizes_.columns) {
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      weights_[i] =
          input.w.is_complex ? std::complex(input.w[2 * i], input.w[2 * i + 1]) : input.w[i];
    }
  }

  [[nodiscard]] const Sizes& sizes() const { return sizes_; }

  void sum_row(std::size_t row, std::complex<double>* result) const {
    std::vector<std::complex<long double>> totals(sizes_.columns);
    for (std::size_t run = 0; run < sizes_.inputs; run += kRunTerms) {
      std::fill_n(result, sizes_.columns, 0);
      for (std::size_t i = run; i < std::min(run + kRunTerms, sizes_.inputs); ++i) {
        const std::complex<double> phasor = std::polar(1.0, sign_ * angle(row, i));
        for (std::size_t c = 0; c < sizes_.columns; ++c) {
          result[c] += weights_[i * sizes_.columns + c] * phasor;
        }
      }
      for (std::size_t c = 0; c < sizes_.columns; ++c) totals[c] += result[c];
    }
    for (std::size_t c = 0; c < sizes_.columns; ++c) result[c] = std::complex<double>(totals[c]);
  }

 private:
  [[nodiscard]] double angle(std::size_t output, std::size_t input) const {
    double radians = 0;
    for (std::size_t term = 0; term < sizes_.terms; ++term) {
      radians += reduced_product(outputs_[output * sizes_.terms + term],
                                 inputs_[input * sizes_.terms + term], unit_);
    }
    return radians;
  }

  Sizes sizes_;
  Unit unit_;
  int sign_;
  std::vector<double> inputs_, outputs_;
  std::vector<std::complex<double>> weights_;
};

}  // namespace

std::vector<std::complex<double>> exact_rows(const Input& input, const Definition& definition,
                                             const std::vector<int>& rows,
                                             const Progress& progress) {
  const ExactSum sum(input, definition);
  const std::size_t columns = sum.sizes().columns;
  std::vector<std::complex<double>> exact(rows.size() * columns);
  const std::size_t batch =
      (kBatchPairs / (sum.sizes().inputs + 1) / thread_count() + 1) * thread_count();
  for (std::size_t first = 0; first < rows.size(); first += batch) {
    progress("checking against float64", static_cast<double>(first) / rows.size());
    parallel_for(std::min(batch, rows.size() - first), [&](std::size_t i) {
      sum.sum_row(rows[first + i], exact.data() + (first + i) * columns);
    });
  }
  progress("checking against float64", 1);
  return exact;
}

}  // namespace polytrig::apps::sum
