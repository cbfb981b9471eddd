#include "remez/expression/sine.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>

#include "remez/expression/real.hpp"

namespace polytrig::remez {
namespace {

TEST(PreciseSine, GivesTheBitsThatMpfrDoes) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const Precision precision(trial % 5 == 0 ? 53 : 128);
    Real x = ldexp(Real(uniform(random)) / 3, static_cast<long>(random() % 72) - 36);
    // Beside a multiple of pi / 4, the reduction cancels or leaves the longest series.
    if (trial % 2 == 0) {
      x = Real::of(mpfr_const_pi) * std::round(double{x}) / 4 +
          ldexp(uniform(random), -static_cast<long>(random() % 140));
    }
    const auto rounding = static_cast<mpfr_rnd_t>(random() % 4);
    for (const auto& [ours, mpfr] :
         {std::pair(&precise_sin, &mpfr_sin), std::pair(&precise_cos, &mpfr_cos)}) {
      Real result, expected;
      const int ternary = ours(result.get(), x.get(), rounding);
      ASSERT_EQ(sign(ternary), sign(mpfr(expected.get(), x.get(), rounding))) << trial;
      ASSERT_TRUE(result == expected) << trial;
    }
  }
}

}  // namespace
}  // namespace polytrig::remez
