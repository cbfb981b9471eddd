// The operator's promises, on each device. A GPU gets larger cases.
//
// POLYTRIG_SUM_SEEDS=FIRST:COUNT chooses the random cases, POLYTRIG_SUM_VERBOSE=1 prints every
// case's error, and OMP_NUM_THREADS=1 runs the cases one at a time.
#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <thread>

#include "support/text.hpp"
#include "tests/common/errors.hpp"
#include "tests/fourier_sum/cases.hpp"

namespace polytrig::fourier_sum {
namespace {

class SumProperty : public OnDevice {
 protected:
  /// Enough to give a GPU several blocks and several passes over the inputs.
  static Case usual() { return on_gpu() ? Case{.voxels = 2999, .samples = 2500} : Case{}; }
};

Case with_tolerance(Case c, double tolerance) {
  c.tolerance = tolerance;
  c.w_is_double = tolerance < 2e-7;
  return c;
}

TEST_P(SumProperty, RandomCasesKeepTheTolerance) {
  const std::vector<std::string> seeds =
      split(environment_value("POLYTRIG_SUM_SEEDS").value_or(on_gpu() ? "1:160" : "1:300"), ':');
  std::vector<Case> cases(std::stoi(seeds.at(1)));
  int seed = std::stoi(seeds.at(0));
  for (Case& c : cases) c = random_case(seed++, on_gpu() ? 3e7 : 2e5);
  expect_tolerances(cases, device());
}

TEST_P(SumProperty, EveryNumberOfTerms) {
  std::vector<Case> cases;
  for (int terms = 1; terms <= POLYTRIG_MAX_TERMS; ++terms) {
    Case c =
        with_tolerance({.voxels = 131, .samples = 67}, std::array{1e-3, 5e-5, 1e-9}.at(terms % 3));
    c.terms = c.seed = terms;
    c.columns = terms % 2 == 0 ? terms + 1 : 1;
    cases.push_back(c);
  }
  expect_tolerances(cases, device());
}

TEST_P(SumProperty, EveryToleranceAtEveryRange) {
  std::vector<Case> cases;
  for (const double tolerance : {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 2e-7, 1e-9, 1e-12}) {
    for (const double turns : {1.0, 100.0, 2e4, 0x1p39}) {
      Case c = with_tolerance(on_gpu() ? usual() : Case{.voxels = 130, .samples = 100}, tolerance);
      c.phase_turns = turns;
      c.seed = static_cast<int>(cases.size());
      c.x_is_double = c.k_is_double = c.seed % 3 != 0;
      c.definition.unit = c.seed % 5 < 2 ? Unit::turns : Unit::radians;
      cases.push_back(c);
    }
  }
  expect_tolerances(cases, device());
}

TEST_P(SumProperty, ConstantWeightsOnRegularGrids) {
  using Grid = std::pair<int, int>;  // Terms and points.
  const std::vector<Grid> grids = on_gpu()
                                      ? std::vector<Grid>{{1, 4096},
                                                          {2, 64 * 64},
                                                          {2, 75 * 75},
                                                          {3, 16 * 16 * 16},
                                                          {3, 21 * 21 * 21}}
                                      : std::vector<Grid>{{1, 360}, {2, 16 * 16}, {3, 7 * 7 * 7}};
  std::vector<Case> cases;
  for (const auto& [terms, points] : grids) {
    for (const double tolerance : {1e-2, 1e-3, 5e-5, 5e-6, 1e-10}) {
      cases.push_back(with_tolerance({.voxels = points,
                                      .samples = points,
                                      .terms = terms,
                                      .columns = cases.size() % 3 == 2 ? 8 : 1,
                                      .geometry = Geometry::grid,
                                      .weights = Weights::constant},
                                     tolerance));
    }
  }
  expect_tolerances(cases, device());
}

TEST_P(SumProperty, AGridWhoseRoundingErrorsRepeatWithItsPhases) {
  // The binary digits of 1/15 and 1/255 repeat, so those that a phase loses copy its leading ones.
  const auto grid = [](int terms, int points, double tolerance, bool is_double) {
    return Case{.voxels = points,
                .samples = points,
                .terms = terms,
                .tolerance = tolerance,
                .x_is_double = is_double,
                .k_is_double = is_double,
                .geometry = Geometry::grid,
                .weights = Weights::constant};
  };
  std::vector<Case> cases = {grid(3, 15 * 15 * 15, 4.2e-6, true)};
  if (on_gpu()) {
    cases.push_back(grid(2, 255 * 255, 1e-4, false));
    cases.push_back(grid(2, 255 * 255, 1e-4, true));
    cases.push_back(grid(2, 255 * 255, 7e-6, true));
  }
  expect_tolerances(cases, device());
}

TEST_P(SumProperty, FewOutputsOfManyInputs) {
  std::vector<Case> cases;
  for (const int outputs : {1, 5}) {
    for (const double tolerance : {1e-3, 1e-5, 1e-12}) {
      Case c =
          with_tolerance({.voxels = outputs, .samples = on_gpu() ? 1'000'003 : 20'011}, tolerance);
      c.weights = outputs == 1 ? Weights::constant : Weights::gaussian;
      // Tiny phases and equal weights make every partial sum round the same way.
      c.phase_turns = outputs == 1 ? 1e-4 : 36;
      c.columns = outputs == 1 ? 2 : 1;
      cases.push_back(c);
      std::swap(c.voxels, c.samples);
      c.definition.is_adjoint = outputs == 1;
      cases.push_back(c);
    }
  }
  expect_tolerances(cases, device());
}

TEST_P(SumProperty, EmptyArraysGiveEmptySums) {
  expect_tolerances({{.voxels = 0},
                     {.samples = 0, .columns = 3},
                     {.columns = 0},
                     {.voxels = 0, .definition = {.is_adjoint = true}},
                     {.phase_turns = 0}},
                    device());
}

TEST_P(SumProperty, TheExpectedErrorIsNearTheTrueOne) {
  for (const double tolerance : {1e-2, 1e-4, 1e-6, 1e-9}) {
    const Case c = with_tolerance(usual(), tolerance);
    const apps::sum::Input input = input_of(c);
    const Outcome outcome = run_case(c, input, device());
    const double ratio = quality_of(c, input, outcome.out).error / outcome.expected_error;
    EXPECT_TRUE(ratio > 0.2 && ratio < 1.25)
        << ratio << " by " << outcome.method << "; " << to_string(c);
  }
}

/// The sum of conj(a) b.
std::complex<double> inner_product(const numpy::Array& a, const numpy::Array& b) {
  std::complex<double> sum;
  for (std::size_t i = 0; i < a.size(); i += 2) {
    sum += std::complex(a[i], -a[i + 1]) * std::complex(b[i], b[i + 1]);
  }
  return sum;
}

TEST_P(SumProperty, TheAdjointIsTheAdjoint) {
  for (const double tolerance : {1e-3, 1e-5, 1e-11}) {
    Case forward = with_tolerance(usual(), tolerance);
    forward.columns = 4;
    Case backward = forward;
    backward.definition.is_adjoint = true;
    const apps::sum::Input samples = input_of(forward);
    const apps::sum::Input voxels = input_of(backward);
    FourierSum plan = plan_for(forward, samples, device());
    const numpy::Array image = execute_case(plan, forward, samples, device()).out;
    const numpy::Array back = execute_case(plan, backward, voxels, device()).out;
    const double scale =
        std::sqrt(std::abs(inner_product(image, image) * inner_product(voxels.w, voxels.w)));
    EXPECT_LE(std::abs(inner_product(voxels.w, image) - inner_product(back, samples.w)),
              tolerance * scale)
        << to_string(forward);
  }
}

TEST_P(SumProperty, AWeightThatIsNotFiniteSpoilsOnlyItsColumn) {
  for (const double tolerance : {1e-3, 5e-5, 1e-9}) {
    Case c = with_tolerance(usual(), tolerance);
    c.columns = 9;
    apps::sum::Input input = input_of(c);
    FourierSum plan = plan_for(c, input, device());
    const numpy::Array clean = execute_case(plan, c, input, device()).out;
    const numpy::Array weights = input.w;
    input.w.set(2 * (17 * c.columns + 2), std::numeric_limits<double>::quiet_NaN());
    input.w.set(2 * (40 * c.columns + 8) + 1, std::numeric_limits<double>::infinity());
    const Outcome outcome = execute_case(plan, c, input, device());
    int wrong = 0;
    for (std::size_t i = 0; i < outcome.out.size(); i += 2) {
      const bool is_spoilt = i / 2 % c.columns == 2 || i / 2 % c.columns == 8;
      wrong += std::isfinite(outcome.out[i] + outcome.out[i + 1]) == is_spoilt ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0) << outcome.method << "; " << to_string(c);
    EXPECT_LE(quality_of(c, input, outcome.out).error, tolerance) << outcome.method;

    // Nothing of it stays in the plan.
    input.w = weights;
    EXPECT_TRUE(execute_case(plan, c, input, device()).out.bytes == clean.bytes) << outcome.method;
  }
}

TEST_P(SumProperty, TheBitsDependOnNeitherLayoutNorThread) {
  for (const double tolerance : {1e-3, 1e-9}) {
    Case c = with_tolerance(usual(), tolerance);
    c.columns = 3;
    const apps::sum::Input input = input_of(c);
    const std::string expected = run_case(c, input, device()).out.bytes;
    std::vector<std::jthread> threads;
    for (const Layout layout : {Layout::contiguous, Layout::transposed, Layout::reversed}) {
      c.layout = layout;
      threads.emplace_back([&, c, where = device()] {
        EXPECT_NO_THROW({
          FourierSum plan = plan_for(c, input, where);
          for (int call = 0; call < 3; ++call) {
            EXPECT_TRUE(execute_case(plan, c, input, where).out.bytes == expected) << to_string(c);
          }
        });
      });
    }
  }
}

TEST_P(SumProperty, OnePlanServesManyKindsOfCall) {
  Case c = usual();
  FourierSum plan = plan_for(c, input_of(c), device());
  for (const int columns : {5, 1, 40, 5}) {
    c.columns = columns;
    c.definition.is_adjoint = columns == 1;
    c.w_is_double = columns == 40;
    const apps::sum::Input input = input_of(c);
    const Outcome outcome = execute_case(plan, c, input, device());
    EXPECT_LE(quality_of(c, input, outcome.out).error, c.tolerance)
        << outcome.method << "; " << to_string(c);
  }
}

TEST_P(SumProperty, AChosenMethodCanBeNamed) {
  for (const double tolerance : {1e-3, 1e-5, 1e-9}) {
    Case c = with_tolerance(usual(), tolerance);
    const std::string method = run_case(c, input_of(c), device()).method;
    c.voxels = 77;
    const apps::sum::Input input = input_of(c);
    FourierSum plan = plan_for(c, input, device());
    plan.set_method(method);
    const Outcome outcome = execute_case(plan, c, input, device());
    EXPECT_EQ(outcome.method, method);
    EXPECT_LE(quality_of(c, input, outcome.out).error, 1.5 * tolerance) << method;
    EXPECT_REFUSED(plan.set_method("cordic"), "unknown method 'cordic'");
  }
}

TEST_P(SumProperty, BroadcastInputsAreReadAsSuch) {
  const Case c{.samples = 201, .columns = 1, .weights = Weights::constant};
  const apps::sum::Input input = input_of(c);
  FourierSum plan = plan_for(c, input, device());
  const Outcome outcome = execute_case(plan, c, input, device());
  numpy::Array zero = outcome.out;
  std::ranges::fill(zero.bytes, 0);
  const LaidOut w(numpy::float_array({1, 0}, {1, 1}, true), Layout::contiguous, device());
  const LaidOut out(zero, Layout::contiguous, device());
  polytrig_array repeated = w.view();
  repeated.shape[0] = c.samples;
  repeated.strides[0] = 0;
  plan(repeated, out.view());
  EXPECT_TRUE(out.read().bytes == outcome.out.bytes);
}

TEST_P(SumProperty, BadCoordinatesAreNamed) {
  const Case c{.x_is_double = true};
  apps::sum::Input input = input_of(c);
  input.k.set(3 * 150 + 1, std::numeric_limits<double>::quiet_NaN());
  EXPECT_REFUSED(plan_for(c, input, device()), "k is not finite at point 150, term 1");
  input = input_of(c);
  input.x.set(2, -std::numeric_limits<double>::infinity());
  EXPECT_REFUSED(plan_for(c, input, device()), "x is not finite at point 0, term 2");
  input.x.set(2, 1e300);
  EXPECT_REFUSED(plan_for(c, input, device()), "the limit is 2^39");
}

TEST_P(SumProperty, DoublesBeyondAFloatsRangeAreHeld) {
  const Case c{.x_is_double = true, .k_is_double = true};
  apps::sum::Input input = input_of(c);
  for (std::size_t i = 0; i < input.x.size(); ++i)
    input.x.set(i, input.x[i] * (i % 3 == 0 ? 1e-200 : 1e200));
  for (std::size_t i = 0; i < input.k.size(); ++i)
    input.k.set(i, input.k[i] * std::array{1e200, 1e-200, 0.0}.at(i % 3));
  EXPECT_LE(quality_of(c, input, run_case(c, input, device()).out).error, c.tolerance);
}

INSTANTIATE_TEST_SUITE_P(Cpu, SumProperty, ::testing::Values(Device::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, SumProperty, ::testing::Values(Device::cuda));

}  // namespace
}  // namespace polytrig::fourier_sum
