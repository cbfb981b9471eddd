#include "remez/expression/polynomial.hpp"

namespace polytrig::remez {

Real horner(std::span<const Real> coefficients, std::span<const int> powers, const Real& x) {
  if (powers.empty()) return 0;
  Real sum = Real::of(mpfr_set, coefficients[powers.size() - 1]);
  Real step = x;
  int step_power = 1;
  for (std::size_t k = powers.size() - 1; k > 0; --k) {
    if (const int gap = powers[k] - powers[k - 1]; gap != step_power) {
      step_power = gap;
      step = gap == 2 ? x * x : pow(x, gap);
    }
    sum *= step;
    sum += coefficients[k - 1];
  }
  return sum;
}

/// Rouché's theorem: about the centre, the constant term outweighs all others together. Each of
/// the n^2 / 2 steps of the shift rounds, but no term passes through more than 2n of them, and n is
/// at most 200. So the rounding errors are below 2^16 units of the sum of the terms' magnitudes.
bool has_no_root_near(Polynomial polynomial, const Real& centre, const Real& radius) {
  constexpr int kRoundingBits = 16;
  const auto sum_of_magnitudes = [&](const Real& x) {
    Real sum;
    for (std::size_t k = polynomial.size(); k > 0; --k) {
      sum *= x;
      sum += abs(polynomial[k - 1]);
    }
    return sum;
  };
  const Real rounding =
      ldexp(sum_of_magnitudes(abs(centre) + radius), kRoundingBits - Precision::bits());
  for (std::size_t done = 0; done + 1 < polynomial.size(); ++done) {
    for (std::size_t k = polynomial.size() - 1; k > done; --k) {
      polynomial[k - 1] += polynomial[k] * centre;
    }
  }
  return sum_of_magnitudes(radius) + rounding < 2 * abs(polynomial[0]);
}

}  // namespace polytrig::remez
