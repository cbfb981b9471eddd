// Branch and bound. The cell with the highest upper bound is halved, until every cell's bound is
// within the tolerance of an error that is proved to occur somewhere.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>

#include "polytrig/error.hpp"
#include "polytrig/fit.hpp"
#include "remez/exchange/problem.hpp"
#include "remez/proof/error_model.hpp"

namespace polytrig::remez {
namespace {

constexpr double kProofTolerance = 0x1p-21;

/// The precision starts where it gives the error at a few points to this many bits.
constexpr int kLeastProofBits = 128, kMostProofBits = 32'768, kErrorBits = 56;

/// An error below a double's range is not resolved. One that cannot be told from 0 at all is
/// resolved to this many bits below the function.
constexpr int kLog2LeastError = -1080, kExactFitBits = 128;

/// Each term of a series is expected to gain this many bits.
constexpr int kBitsPerTaylorTerm = 4, kExtraTaylorTerms = 10, kMaxTaylorTerms = 256;

/// Enough for a cusp as sharp as that of x^0.05.
constexpr int kMaxCellHalvings = 1200;

/// The limit on the work, in products of balls: some seconds.
constexpr double kMaxProofWork = 3e8, kWorkOfAnExpansion = 3e5;

struct ProofCell {
  Interval span;
  int halvings = 0;
  Real upper = HUGE_VAL;

  /// Among cells without a bound the narrowest comes first, so that a failure shows soon.
  bool operator<(const ProofCell& other) const {
    return upper != other.upper ? upper < other.upper : halvings < other.halvings;
  }
};

/// Expansions are slow, and seldom succeed after the first few attempts.
bool tries_expansion(int halvings) { return halvings % (halvings < 64 ? 3 : 32) == 2; }

class Prover {
 public:
  Prover(const FitProblem& problem, const Fit& fit) : model_(problem, fit) {
    const Interval range = checked_interval(problem.lo, problem.hi);
    bits_ += whole_words(log2_abs(range.reach() / range.width()) - 16);
  }

  Real run() {
    choose_precision();
    std::priority_queue<ProofCell> open;
    open.push({outward_range()});
    Real proved;
    while (!open.empty()) {
      ProofCell cell = open.top();
      open.pop();
      const Precision precision(bits_ + cell.halvings / 64 * 64);
      const bool was_bounded = is_finite(cell.upper);
      if (!is_settled(cell)) bound(cell);
      if (is_settled(cell)) {
        proved = std::max(proved, cell.upper);
        continue;
      }
      const Real middle = ldexp(cell.span.lo + cell.span.hi, -1);
      if (cell.halvings == kMaxCellHalvings || work_ > kMaxProofWork)
        give_up(cell, middle, was_bounded);
      open.push({{cell.span.lo, middle}, cell.halvings + 1, cell.upper});
      open.push({{middle, cell.span.hi}, cell.halvings + 1, cell.upper});
    }
    return proved;
  }

 private:
  /// The ends have more bits than any cell needs, so no cell lies wholly outside.
  Interval outward_range() {
    const Precision precision(bits_ + whole_words(kMaxCellHalvings));
    Interval range = model_.range();
    if (std::min(abs(range.lo), abs(range.hi)) < range.width()) model_.use_zeros_at_origin();
    return range;
  }

  /// Also finds a first lower bound, and the length of the series.
  void choose_precision() {
    for (const int least_bits = bits_;; bits_ *= 2) {
      const Precision precision(bits_);
      const Interval range = model_.range();
      Real noise, scale;
      for (const double share : {0.0013, 0.3679, 0.9971}) {
        const auto [error, goal] = model_.values_at(range.lo + range.width() * share);
        if (!is_finite(error)) continue;
        attained_ = std::max(attained_, least_magnitude(error));
        noise = std::max(noise, largest_magnitude(error) - least_magnitude(error));
        scale = std::max(scale, largest_magnitude(goal));
      }
      const Real least = power_of_two(kLog2LeastError);
      if (ldexp(noise, kErrorBits) > std::max(attained_, least) && bits_ < kMostProofBits) continue;
      negligible_ = attained_ > 0 ? least : ldexp(scale, -kExactFitBits);
      if (attained_ == 0) bits_ = std::min(bits_, least_bits + whole_words(4 * kExactFitBits));
      const double depth = log2_abs(scale / std::max(attained_, negligible_));
      terms_ = static_cast<int>(
          std::fmin(std::fmax(model_.degree(), depth / kBitsPerTaylorTerm) + kExtraTaylorTerms,
                    kMaxTaylorTerms));
      return;
    }
  }

  [[nodiscard]] bool is_settled(const ProofCell& cell) const {
    return cell.upper <= std::max(attained_ * (1 + kProofTolerance), negligible_);
  }

  void bound(ProofCell& cell) {
    const auto take_in = [&](const ErrorBounds& bounds) {
      attained_ = std::max(attained_, bounds.lower);
      cell.upper = std::min(cell.upper, bounds.upper);
    };
    const double words = Precision::bits() / 128.0;
    const ErrorBounds bounds =
        model_.by_taylor(cell.span, terms_, attained_ * (kProofTolerance / 64));
    work_ += words * (terms_ + 10) * (terms_ + 10) * (model_.node_count() + 4) / 2;
    take_in(bounds);
    if (bounds.is_smooth || is_settled(cell) || !tries_expansion(cell.halvings)) return;
    take_in(model_.by_expansion(cell.span));
    work_ += words * kWorkOfAnExpansion;
  }

  [[noreturn]] void give_up(const ProofCell& cell, const Real& middle, bool is_bounded) const {
    // The last cell is tiny, so this gives 0 for a point that is nearly 0.
    const Real place = abs(middle) < 4 * cell.span.width() ? 0 : middle;
    const std::string reason =
        is_bounded ? fmt::format(
                         "within the limit on its work, the enclosure there shrank only to {} "
                         "times the largest error found",
                         to_decimal(cell.upper / std::max(attained_, negligible_), 8))
                   : "no enclosure there is finite. The error has a pole or is undefined, or else "
                     "the prover cannot follow it to its limit";
    throw CheckFailed(
        fmt::format("no proof of the error near x = {}: {}", to_decimal(place, 12), reason));
  }

  ErrorModel model_;
  int bits_ = kLeastProofBits, terms_ = 0;
  Real attained_;    ///< The error is proved to reach this.
  Real negligible_;  ///< A bound below this need not be tight.
  double work_ = 0;
};

/// A double that is at least `bound`, and whose shortest decimal has ten digits and is so too.
double rounded_up(const Real& bound) {
  std::array<char, 64> digits{};
  mpfr_snprintf(digits.data(), digits.size(), "%.9RUe", (bound * (1 + 1e-12)).get());
  return std::max(double{Real(std::string(digits.data()))}, mpfr_get_d(bound.get(), MPFR_RNDU));
}

}  // namespace
}  // namespace polytrig::remez

namespace polytrig {

double prove_error(const FitProblem& problem, const Fit& fit) {
  using namespace remez;
  if (problem.relative && !problem.weight.empty()) {
    throw InputError("the error can be relative or weighted, but not both");
  }
  const Precision precision(kLeastProofBits);
  return rounded_up(Prover(problem, fit).run());
}

}  // namespace polytrig
