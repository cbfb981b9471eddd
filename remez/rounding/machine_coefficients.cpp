// Once each coefficient's exponent is chosen, the polynomials form a lattice, which is searched for
// its best point. That point suggests the next choice of exponents. The search tries to shrink the
// excess: the amount by which the error exceeds that of the best real coefficients.
#include "remez/rounding/machine_coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "remez/exchange/denominator.hpp"
#include "remez/exchange/problem.hpp"
#include "remez/rounding/quantised.hpp"

namespace polytrig::remez {
namespace {

/// The search ends once the error is this close to the real optimum's, relatively.
constexpr double kNegligibleLoss = 1e-8;

/// Past this multiple of the real optimum, the format and not the degree limits the error.
constexpr double kFormatBound = 1.2;

/// A lattice costs about the cube of its dimension; all of them together may cost this much.
constexpr double kLatticeBudget = 1e6;
constexpr int kMinLattices = 4, kMaxLattices = 48;

/// A search is repeated while its result has peaks that the sampled points missed.
constexpr int kMaxSearchesPerLattice = 4;
constexpr int kSearchNodes = 200, kPreviewNodes = 20;

/// The search samples about this many points of the grid, and the high peaks of what it has tried.
constexpr std::size_t kPointsPerTerm = 8;
constexpr std::size_t kExtraPoints = 128;
constexpr double kSampledPeakShare = 0.9;

/// A small coefficient may get a larger exponent than its value needs, which lets it grow to
/// compensate for the others. One step of it must change the error by less than 2^-8 of the excess.
constexpr int kHarmlessStepBits = 8;

/// After gaining this share of the excess, all strategies are worth another try.
constexpr double kFreshStartGain = 0.1;

/// A way to choose exponents: from the best coefficients so far or from the real optimum, with room
/// to grow by a factor. With `extra_digits`, a search in a wider format first shows how large good
/// coefficients are.
struct Strategy {
  bool from_optimum = false;
  double growth = 1;
  int extra_digits = 0;
};

constexpr auto kStrategies = std::to_array<Strategy>({
    {.from_optimum = true},
    {},
    {.growth = 1.1},
    {.extra_digits = 2},
    {.from_optimum = true, .extra_digits = 2},
    {.extra_digits = 5},
    {.from_optimum = true, .extra_digits = 5},
    {.from_optimum = true, .extra_digits = 10},
});

class FormatSearch {
 public:
  FormatSearch(Objective& objective, const Grid& grid, const Solution& optimum,
               const FloatFormat& format, Measured start)
      : objective_(objective),
        grid_(grid),
        optimum_(optimum),
        format_(format),
        log2_sizes_(log2_term_sizes(objective, grid, optimum.coefficients)),
        best_(std::move(start)),
        max_lattices_(std::clamp<double>(kLatticeBudget / std::pow(objective.size(), 3),
                                         kMinLattices, kMaxLattices)) {
    const std::size_t stride = grid.size() / (kPointsPerTerm * objective.size() + kExtraPoints) + 1;
    for (std::size_t i = 0; i < grid.size(); i += stride) points_.push_back(grid[i]);
    for (const Peak& peak : optimum.peaks) points_.push_back(peak.sample);
  }

  Measured run() {
    if (largest_goal(grid_) < best_.error) consider(Coefficients(objective_.size()));
    if (!is_finite(best_.error)) return std::move(best_);
    for (std::size_t next = 0; next < kStrategies.size();) {
      const Real before = excess();
      follow(kStrategies[next]);
      next = excess() < before * (1 - kFreshStartGain) ? 0 : next + 1;
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] Real excess() const { return abs(best_.error - optimum_.lower); }

  [[nodiscard]] Quanta quanta_for(const Coefficients& coefficients, double growth) const {
    Quanta quanta;
    for (int k = 0; k < objective_.size(); ++k) {
      const double affordable = log2_abs(excess()) - log2_sizes_[k] - kHarmlessStepBits;
      const double coarse =
          std::fmin(std::fmax(affordable, format_.min_quantum), format_.max_quantum);
      quanta.push_back(
          std::max(format_.quantum(coefficients[k] * growth), static_cast<int>(coarse)));
    }
    return quanta;
  }

  /// Returns the error of the coefficients. Their peaks join the points that the search samples.
  Real consider(const Coefficients& coefficients) {
    Measured measured = measure(objective_, grid_, rounded(coefficients, format_), optimum_.noise);
    for (const Peak& peak : measured.peaks) {
      if (abs(peak.error) > measured.error * kSampledPeakShare) points_.push_back(peak.sample);
    }
    Real error = measured.error;
    if (error < best_.error) best_ = std::move(measured);
    return error;
  }

  /// The Gram matrix squares the ratio of the largest term to the errors of interest.
  [[nodiscard]] int bits_for(const Quanta& quanta, int digits) const {
    constexpr int kBitsLeftOver = 56;
    double log2_ratio = digits;
    for (int k = 0; k < objective_.size(); ++k) {
      log2_ratio = std::max(log2_ratio, log2_sizes_[k] + quanta[k] + digits - log2_abs(excess()));
    }
    return whole_words(2 * log2_ratio + kBitsLeftOver);
  }

  /// Returns nothing if this lattice was searched before or the search is over.
  std::optional<QuantisedSpace> open_space(const Quanta& quanta, int extra_digits) {
    if (best_.error <= optimum_.upper * (1 + kNegligibleLoss) ||
        std::ssize(tried_) >= max_lattices_ || !tried_.emplace(quanta, extra_digits).second) {
      return std::nullopt;
    }
    FloatFormat format = format_;
    format.digits += extra_digits;
    return QuantisedSpace(
        objective_, {format, quanta, optimum_.lower, excess(), bits_for(quanta, format.digits)},
        points_, objective_.is_rational() ? optimum_.coefficients : best_.coefficients);
  }

  void follow(const Strategy& strategy) {
    Quanta quanta = quanta_for(strategy.from_optimum ? optimum_.coefficients : best_.coefficients,
                               strategy.growth);
    if (strategy.extra_digits > 0) {
      if (best_.error < optimum_.upper * kFormatBound) return;
      std::optional<QuantisedSpace> wider = open_space(quanta, strategy.extra_digits);
      const auto preview =
          wider ? wider->search(points_, best_.error * (1 - kFreshStartGain), kPreviewNodes)
                : std::nullopt;
      if (!preview) return;
      quanta = quanta_for(preview->coefficients, 1);
    }
    std::optional<QuantisedSpace> space = open_space(quanta, 0);
    for (int search = 0; space && search < kMaxSearchesPerLattice; ++search) {
      const std::optional<Proposal> proposal = space->search(points_, best_.error, kSearchNodes);
      if (!proposal) return;
      const Real unseen = consider(proposal->coefficients) - proposal->error;
      if (unseen <= excess() * kWorthwhileGain || !is_finite(unseen)) return;
    }
  }

  Objective& objective_;
  const Grid& grid_;
  const Solution& optimum_;
  FloatFormat format_;
  std::vector<double> log2_sizes_;
  Measured best_;
  int max_lattices_;
  std::vector<Sample> points_;
  std::set<std::pair<Quanta, int>> tried_;
};

}  // namespace

Measured measure(Objective& objective, const Grid& grid, Coefficients coefficients,
                 const Real& noise) {
  Grid resolved = objective.is_rational() ? grid : Grid();
  if (resolve_denominator(objective, resolved, coefficients)) {
    return {std::move(coefficients), HUGE_VAL};
  }
  const Grid& points = objective.is_rational() ? resolved : grid;
  if (sampled_error(objective, points, coefficients) <= noise) return {std::move(coefficients)};
  std::vector<Peak> peaks = find_peaks(objective, points, coefficients);
  return {std::move(coefficients), largest_error(peaks), std::move(peaks)};
}

Coefficients rounded(const Coefficients& coefficients, const FloatFormat& format) {
  Coefficients result;
  for (const Real& coefficient : coefficients) result.push_back(format.nearest(coefficient));
  return result;
}

Measured optimise_in_format(Objective& objective, const Grid& grid, const Solution& optimum,
                            const FloatFormat& format, Measured start) {
  if (objective.size() == 0) return start;
  return FormatSearch(objective, grid, optimum, format, std::move(start)).run();
}

}  // namespace polytrig::remez
