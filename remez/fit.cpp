// A fit starts at a precision that suits its linear systems, and again with more bits for as long
// as the error is too small to measure.
#include "remez/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "remez/classical.hpp"
#include "remez/error.hpp"
#include "remez/exchange.hpp"
#include "remez/problem.hpp"
#include "remez/report.hpp"

namespace polytrig::remez {
namespace {

/// MPFR has fast paths for up to two words.
constexpr int kMinBits = 128;

constexpr double kHiddenBits = 1280, kMaxHiddenBits = 16'384, kUsualBitsPerDegree = 16;

/// An error that stays hidden with this many more bits is taken for 0. That is past the range of a
/// double; unless the function is a polynomial, each degree may gain many bits more.
int bits_to_call_exact(const Target& target, int starting_bits) {
  const bool polynomial = is_polynomial(target.formula(), target.function_node());
  const int degree = target.size() > 0 ? target.powers().back() : 0;
  const double bits_per_degree =
      polynomial ? 0 : kUsualBitsPerDegree - std::min(log2_abs(target.range().width()), 0.0);
  return starting_bits +
         whole_words(std::min(kHiddenBits + bits_per_degree * (degree + 2), kMaxHiddenBits));
}

[[noreturn]] void report_stall(const Solution& solution) {
  throw CheckFailed(fmt::format(
      "the exchange did not converge: after {} iterations the least error is only known to lie "
      "between {} and {}; allow more iterations or a larger tolerance",
      solution.iterations, to_decimal(solution.lower, 6), to_decimal(solution.upper, 6)));
}

}  // namespace

Fit fit(const Problem& problem) {
  const Problem sound = checked(problem);
  const int starting_bits = std::max(kMinBits, conditioning_bits(sound));
  bool has_stalled = false;
  for (int bits = starting_bits;;) {
    const Precision precision(bits);
    Target target(sound);
    Grid grid = survey(target);
    Solution solution = sound.method == Method::remez
                            ? exchange(target, grid, sound.tolerance, sound.max_iterations)
                            : solve_classically(sound, target, grid);
    const int exact_bits = bits_to_call_exact(target, starting_bits);
    if (solution.outcome == Outcome::stalled) {
      if (has_stalled) report_stall(solution);
      has_stalled = true;
      bits *= 2;
    } else if (solution.outcome == Outcome::drowned && bits < exact_bits) {
      // An error that already shows above the noise needs only one word more.
      bits = std::min(solution.upper > solution.noise ? bits + 64 : 2 * bits, exact_bits);
    } else {
      return report(sound, target, grid, std::move(solution));
    }
  }
}

}  // namespace polytrig::remez
