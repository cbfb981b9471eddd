#include "kernels/search/coefficient_tuning.hpp"

#include <numeric>
#include <random>

namespace polytrig::kernels {
namespace {

/// The effort of one tuning, in operations interpreted: a few tenths of a second.
constexpr double kOperationsInTuning = 8e7;
constexpr int kMaxTrials = 4000;
constexpr int kMaxTrialsWithoutGain = 1000;

/// The monomials are nearly parallel, so a change to one coefficient alone is almost always a loss.
/// With V = QR for the weighted monomials from the highest down, a change d to the coefficients
/// moves the error curve by |R d|, and moves are drawn in those coordinates.
using Triangle = std::vector<std::vector<double>>;

std::vector<double> weighted_monomial(const Polynomial& polynomial, std::size_t term,
                                      double unit_share) {
  constexpr int kPoints = 96;
  const Approximand& approximand = polynomial.approximand;
  std::vector<double> values(kPoints);
  for (int i = 0; i < kPoints; ++i) {
    const double x = std::lerp(approximand.lo, approximand.hi, (i + 0.5) / kPoints);
    double power = 1;
    for (int k = 0; k < approximand.first_power; ++k) power *= x;
    double sum = 0;
    for (std::size_t k = 0; k < polynomial.coefficients.size(); ++k) {
      if (k == term) values[i] = power;
      sum += polynomial.coefficients[k] * power;
      power *= approximand.stride == 2 ? x * x : x;
    }
    values[i] /= std::sqrt(kPoints) * (unit_share > 0 ? std::abs(sum) * unit_share : 1);
  }
  return values;
}

/// R by modified Gram-Schmidt. Row and column j belong to the j-th coefficient from the top.
Triangle triangle_of(const Polynomial& polynomial, double unit_share) {
  const std::size_t terms = polynomial.coefficients.size();
  const std::size_t count = terms - std::min(terms, polynomial.approximand.fixed.size());
  Triangle triangle(count, std::vector<double>(count));
  std::vector<std::vector<double>> basis;
  for (std::size_t j = 0; j < count; ++j) {
    std::vector<double> column = weighted_monomial(polynomial, terms - 1 - j, unit_share);
    for (std::size_t i = 0; i < j; ++i) {
      triangle[i][j] = std::inner_product(column.begin(), column.end(), basis[i].begin(), 0.0);
      for (std::size_t p = 0; p < column.size(); ++p) column[p] -= triangle[i][j] * basis[i][p];
    }
    triangle[j][j] =
        std::sqrt(std::inner_product(column.begin(), column.end(), column.begin(), 0.0));
    for (double& value : column) value /= triangle[j][j];
    basis.push_back(std::move(column));
  }
  return triangle;
}

/// Moves the error curve by about `step` in a random direction. Coefficients are rounded from the
/// lowest up, and the higher ones make up for it (Babai's nearest plane). One may be pushed to its
/// neighbour, since a small step never crosses a coarse grid.
void perturb(Polynomial& polynomial, const Triangle& triangle, double step,
             std::mt19937_64& engine) {
  const Type type = polynomial.approximand.type;
  const std::size_t count = triangle.size();
  const std::size_t pushed = engine() % (4 * count);
  std::vector<double> changes(count);
  for (std::size_t j = count; j-- > 0;) {
    double& coefficient = polynomial.coefficients[polynomial.coefficients.size() - 1 - j];
    double move = step * static_cast<double>(static_cast<std::int64_t>(engine())) * 0x1p-63;
    for (std::size_t k = j + 1; k < count; ++k) move -= triangle[j][k] * changes[k];
    double moved = round_to(coefficient + move / triangle[j][j], type);
    if (j == pushed) moved += engine() % 2 == 0 ? spacing(moved, type) : -spacing(moved, type);
    if (!std::isfinite(round_to(moved, type))) continue;
    changes[j] = round_to(moved, type) - coefficient;
    coefficient = round_to(moved, type);
  }
}

}  // namespace

Candidate tuned(Candidate candidate, const SampleSet& sample_set) {
  if (candidate.polynomials.empty()) return candidate;
  const Type type = sample_set.subject().type;
  const Program start = program_of(candidate);
  candidate.score = sample_set.score(start);
  // Where rounding adds nothing to the minimax error, tuning could only fit the sample.
  const bool minimax_is_optimal =
      sample_set.metric() == ErrorMetric::absolute &&
      penalised(candidate.score) < 1.005 * truncation_error(candidate, ErrorMetric::absolute, type);
  if (minimax_is_optimal || std::isinf(penalised(candidate.score))) {
    return candidate;
  }

  // The unit of error as a share of the function's value, by ErrorMetric. 0 stands for no share.
  const double unit_share =
      std::array{0.0, 0.7 * spacing(1, type), 1.0}.at(static_cast<int>(sample_set.metric()));
  std::vector<Triangle> triangles;
  for (const Polynomial& polynomial : candidate.polynomials) {
    triangles.push_back(triangle_of(polynomial, unit_share));
  }
  // Inputs that have decided earlier trials dismiss most later ones at little cost.
  SampleSet suspects = sample_set.emptied();
  const auto remember = [&](const Score& score) {
    suspects.add_from(sample_set, score.error_sample);
    if (score.miss > 0) suspects.add_from(sample_set, score.miss_sample);
  };
  remember(candidate.score);
  std::mt19937_64 engine(sample_set.inputs().size());
  double samples_left = kOperationsInTuning / static_cast<double>(start.steps.size() + 4);
  int last_round = kMaxTrialsWithoutGain;
  for (int round = 0; round < last_round && samples_left > 0; ++round) {
    const std::size_t which = engine() % triangles.size();
    if (triangles[which].empty()) continue;
    Candidate trial = candidate;
    const double best = penalised(candidate.score);
    const double step = std::ldexp(candidate.score.error, -1 - static_cast<int>(engine() % 9));
    perturb(trial.polynomials[which], triangles[which], step, engine);
    if (trial.polynomials[which].coefficients == candidate.polynomials[which].coefficients)
      continue;

    const Program program = program_of(trial);
    if (penalised(suspects.score(program, best)) >= best) continue;
    trial.score = sample_set.score(program, best);
    remember(trial.score);
    const bool better = penalised(trial.score) < best;
    samples_left -=
        static_cast<double>(better ? sample_set.inputs().size()
                                   : std::max(trial.score.error_sample, trial.score.miss_sample));
    if (!better) continue;
    candidate = std::move(trial);
    last_round = std::min(round + kMaxTrialsWithoutGain, kMaxTrials);
  }
  return candidate;
}

}  // namespace polytrig::kernels
