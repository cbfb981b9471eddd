// A polynomial lies within the hull of its Bernstein coefficients, and equals the first and the
// last of them at the ends. Halving the interval brings them four times closer to it.
//
// All steps are weighted means, which do not amplify errors, of numbers no larger than S, the sum
// of the coefficients' magnitudes. So each rounding adds at most 2^-53 S, and doubles are enough.
#include "remez/proof/bernstein.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace polytrig::remez {
namespace {

constexpr int kMaxBernsteinHalvings = 30;

/// For each term: 4 in the conversion and 1 in each halving, with a few to spare.
constexpr int kRoundingsPerTerm = kMaxBernsteinHalvings + 10;

/// By Horner's rule. Multiplying by t raises the degree by one.
std::vector<double> bernstein_form(std::span<const double> coefficients) {
  std::vector<double> form(coefficients.size());
  form[0] = coefficients.back();
  for (std::size_t degree = 1; degree < form.size(); ++degree) {
    for (std::size_t i = degree + 1; i-- > 0;) {
      const double rising = i > 0 ? i * form[i - 1] : 0;
      form[i] = (rising - (degree - i) * form[i]) / degree + coefficients[form.size() - 1 - degree];
    }
  }
  return form;
}

/// De Casteljau's algorithm.
void bracket_by_halving(std::vector<double> form, double slack, int halvings, Bracket& largest) {
  largest.lo = std::max({largest.lo, std::abs(form.front()), std::abs(form.back())});
  const auto [least, most] = std::ranges::minmax(form);
  if (const double top = std::max(-least, most); top <= largest.lo + slack || halvings == 0) {
    largest.hi = std::max(largest.hi, top);
    return;
  }
  std::vector<double> left;
  for (std::size_t count = form.size(); count > 0; --count) {
    left.push_back(form[0]);
    for (std::size_t i = 0; i + 1 < count; ++i) form[i] = (form[i] + form[i + 1]) / 2;
  }
  bracket_by_halving(std::move(left), slack, halvings - 1, largest);
  bracket_by_halving(std::move(form), slack, halvings - 1, largest);
}

}  // namespace

Bracket largest_value(std::span<const double> coefficients, double slack) {
  constexpr double kUnderflow = 1e-300;
  double sum = 0;
  for (const double coefficient : coefficients) sum += std::abs(coefficient);
  const double rounding = 0x1p-53 * kRoundingsPerTerm * coefficients.size() * sum + kUnderflow;
  Bracket largest;
  bracket_by_halving(bernstein_form(coefficients), std::max(slack, rounding), kMaxBernsteinHalvings,
                     largest);
  return {std::max(largest.lo - rounding, 0.0), largest.hi + rounding};
}

}  // namespace polytrig::remez
