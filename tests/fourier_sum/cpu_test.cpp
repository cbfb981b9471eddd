// What is particular to the CPU backend.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "fourier_sum/cpu/stages.hpp"
#include "polytrig/fit.hpp"
#include "support/random.hpp"
#include "tests/fourier_sum/cases.hpp"

namespace polytrig::fourier_sum::cpu {
namespace {

template <class Real>
double measured_rms_error(const Polynomial& polynomial) {
  const auto stages =
      stages_for<Real>({&polynomial, {}, PhaseType::f64}, true, best_instruction_set());
  constexpr int kSteps = 16;
  Random random(1);
  long double squares = 0;
  for (int step = 0; step < kSteps; ++step) {
    std::array<Real, kStepPairs> turns{}, cosines{}, sines{};
    for (Real& phase : turns) phase = static_cast<Real>(random.uniform(-0.5, 0.5));
    stages.phasors(turns.data(), cosines.data(), sines.data(), kStepPairs);
    for (int i = 0; i < kStepPairs; ++i) {
      const auto exact = std::polar(1.0L, 2 * std::numbers::pi_v<long double> * turns.at(i));
      squares += std::norm(std::complex<long double>(cosines.at(i), sines.at(i)) - exact);
    }
  }
  return static_cast<double>(std::sqrt(squares / (kSteps * kStepPairs)));
}

TEST(SumOnCpu, PolynomialsHaveTheirStatedErrors) {
  for (const Polynomial& polynomial : kPolynomials) {
    const double error = polynomial.is_double ? measured_rms_error<double>(polynomial)
                                              : measured_rms_error<float>(polynomial);
    EXPECT_NEAR(error / polynomial.rms_error, 0.9, 0.15) << polynomial.name;
  }
}

TEST(SumOnCpu, DoublePolynomialsAreTheSolvers) {
  for (const Polynomial& polynomial : kPolynomials) {
    if (!polynomial.is_double || polynomial.degree > 17) continue;
    const auto solved = [](const char* function, int degree, Basis basis) {
      return fit({.function = function,
                  .lo = "0",
                  .hi = "1/2",
                  .powers = powers_up_to(degree, basis)})
          .coefficients;
    };
    const std::vector<double> sine = solved("sin(2*pi*x)", polynomial.degree, Basis::odd);
    const std::vector<double> cosine = solved("cos(2*pi*x)", polynomial.degree + 1, Basis::even);
    for (std::size_t i = 0; i < sine.size(); ++i) EXPECT_NEAR(polynomial.sine.at(i), sine[i], 1e-6);
    for (std::size_t i = 0; i < cosine.size(); ++i)
      EXPECT_NEAR(polynomial.cosine.at(i), cosine[i], 1e-6);
  }
}

TEST(SumOnCpu, TheToleranceAndTheRangeChooseTheMethod) {
  const auto chosen = [](double tolerance, double turns) {
    const Case c{.tolerance = tolerance, .phase_turns = turns, .w_is_double = true};
    return run_case(c, input_of(c), Device::cpu).method;
  };
  EXPECT_EQ(chosen(1e-2, 36), "poly:7,phases=fma");
  EXPECT_EQ(chosen(1e-4, 36), "poly:9,phases=fma");
  EXPECT_EQ(chosen(1e-4, 1e5), "poly:9,phases=f64");
  EXPECT_EQ(chosen(1e-7, 36), "poly64:13,phases=f64");
  EXPECT_EQ(chosen(1e-12, 1e5), "poly64:17,phases=f64x2");
}

TEST(SumOnCpu, EveryTermMayReachTheLimitOfThePhases) {
  expect_tolerances({{.voxels = 70,
                      .samples = 50,
                      .terms = POLYTRIG_MAX_TERMS,
                      .tolerance = 1e-12,
                      .phase_turns = 0x1p44,
                      .definition = {.unit = Unit::radians},
                      .x_is_double = true,
                      .k_is_double = true,
                      .w_is_double = true,
                      .geometry = Geometry::offset}},
                    Device::cpu);
}

/// Sets a variable of the environment for as long as it lives.
class NarrowerVectors {
 public:
  explicit NarrowerVectors(const char* name) { ::setenv("POLYTRIG_CPU_VECTORS", name, 1); }
  ~NarrowerVectors() { ::unsetenv("POLYTRIG_CPU_VECTORS"); }
};

TEST(SumOnCpu, TheBaselineInstructionsKeepTheTolerance) {
  const NarrowerVectors vectors("baseline");
  std::vector<Case> cases(60);
  int seed = 1000;
  for (Case& c : cases) c = random_case(seed++, 5e4);
  expect_tolerances(cases, Device::cpu);
  EXPECT_THAT(run_case({}, input_of({}), Device::cpu).reason, ::testing::HasSubstr("baseline"));
}

TEST(SumOnCpu, Avx2GivesTheBitsOfAvx512) {
  if (best_instruction_set() != InstructionSet::avx512) GTEST_SKIP() << "no AVX-512";
  for (int seed = 0; seed < 40; ++seed) {
    const Case c = random_case(seed, 5e4);
    const apps::sum::Input input = input_of(c);
    const Outcome wide = run_case(c, input, Device::cpu);
    const NarrowerVectors vectors("avx2");
    const Outcome narrow = run_case(c, input, Device::cpu);
    EXPECT_THAT(narrow.reason, ::testing::HasSubstr("avx2"));
    EXPECT_TRUE(narrow.out.bytes == wide.out.bytes) << to_string(c);
  }
}

}  // namespace
}  // namespace polytrig::fourier_sum::cpu
