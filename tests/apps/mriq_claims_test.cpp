// Error bounds, sampled estimates and tuning: what MRI-Q says of voxels and runs it did not check.
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "apps/mriq/acceptance.hpp"
#include "apps/mriq/bounds.hpp"
#include "apps/mriq/runner.hpp"
#include "apps/mriq/synthetic.hpp"
#include "apps/mriq/tuning_file.hpp"
#include "fourier_sum/tuned_launch.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"
#include "tests/common/devices.hpp"

namespace polytrig::apps::mriq {
namespace {

using namespace fourier_sum;

/// One sample, so that each voxel is one term. Its phases reach nearly `turns`.
Input one_term_input(double turns, bool in_doubles) {
  Random random(7);
  Input input;
  for (std::size_t array = 0; array < kInputArrays.size(); ++array) {
    const bool per_voxel = kInputArrays[array].per_voxel;
    std::vector<double> values(per_voxel ? 50'000 : 1);
    for (double& value : values)
      value = per_voxel ? random.uniform(-turns / 3, turns / 3) : random.uniform(0.9, 1);
    set_array(input, array, values);
  }
  if (!in_doubles) input.unrounded = {};
  return input;
}

void expect_terms_within_bounds(Device device, const std::vector<const char*>& methods) {
  for (const auto& [turns, in_doubles] : {std::pair{0.5, false},
                                          {99.0, false},
                                          {399.0, false},
                                          {1020.0, false},
                                          {36.0, true},
                                          {1e6, true}}) {
    const Problem problem(one_term_input(turns, in_doubles), device);
    const Reference reference = full_reference(problem);
    std::vector<std::unique_ptr<Runner>> runners(methods.size());
    parallel_for(methods.size(), [&](std::size_t i) {
      const Method method = parse_method(methods[i]);
      if (can_run(method, problem.extent(), problem.target()))
        runners[i] = make_runner(method, problem);
    });
    std::erase(runners, nullptr);
    ASSERT_FALSE(runners.empty());
    for (const auto& runner : runners) {
      SCOPED_TRACE(to_string(runner->method()) + " at " + std::to_string(turns) + " turns");
      const double error = assess(runner->compute(), reference).max_abs_error;
      const double bound = output_error_bound(runner->method(), problem);
      EXPECT_LE(error, bound);
      // A bound far above the truth would pass too, and prove nothing for `best`.
      EXPECT_GE(error, bound / 50);
    }
  }
}

TEST(MriqBounds, HoldForOneTermOnTheCpu) {
  expect_terms_within_bounds(Device::cpu, {"sinf", "poly:3", "poly:7", "poly:9,reduction=half",
                                           "poly:5,reduction=quarter", "poly:11,phases=f64"});
}

TEST(GpuMriqBounds, HoldForOneTermOnEveryPath) {
  SKIP_WITHOUT_GPU();
  expect_terms_within_bounds(Device::cuda, {"sinf",
                                            "sincosf",
                                            "sincospif",
                                            "__sinf",
                                            "__sinf,phases=mma",
                                            "__sinf,phases=wgmma",
                                            "__sinf,phases=f64",
                                            "poly:7",
                                            "poly:9,reduction=half",
                                            "poly:9,rounding=rz",
                                            "poly:11,phases=mma",
                                            "mix:9",
                                            "table",
                                            "table,phases=fma",
                                            "table,phases=f64",
                                            "table:1",
                                            "table:1,phases=f64",
                                            "table16",
                                            "table16:0",
                                            "table16:0,phases=wgmma",
                                            "poly16:3",
                                            "poly16:7"});
}

TEST(MriqReference, AgreesWithTheMathLibraryOnTheInputAsGiven) {
  const Input input = one_term_input(1e4, true);
  const Reference reference = full_reference({input, choose_device("auto")});
  std::array<std::vector<double>, kInputArrays.size()> given;
  for (std::size_t array = 0; array < given.size(); ++array) given[array] = as_given(input, array);
  const auto& [kx, ky, kz, x, y, z, phi_re, phi_im] = given;
  for (int v = 0; v < input.voxels(); ++v) {
    const double turns = kx[0] * x[v] + ky[0] * y[v] + kz[0] * z[v];
    const auto term =
        std::polar(std::norm(std::complex(phi_re[0], phi_im[0])), 2 * std::numbers::pi * turns);
    ASSERT_LT(std::abs(term - std::complex(reference.q.re[v], reference.q.im[v])), 1e-10);
  }
}

TEST(MriqDoubles, GoIntoTheHashAndFollowTheirFloats) {
  Input input = one_term_input(1, true);
  EXPECT_NE(input_hash(input), input_hash(one_term_input(1, false)));
  EXPECT_EQ(as_given(with_voxels(input, {5, 9}), 3)[1], as_given(input, 3)[9]);
  EXPECT_NE(as_given(input, 0)[0], input.kx[0]);
  input.kx[0] = 3;
  EXPECT_EQ(as_given(input, 0)[0], 3);
}

TEST(MriqSample, EstimatesTheRelativeL2ErrorUnderHeavyTails) {
  const Problem problem(synthesize({.samples = 512, .voxels = 100'000, .weight_decades = 0}),
                        Device::cpu);
  const Reference full = full_reference(problem);
  const auto expect_estimated = [&](const auto& error_of) {
    Output output = converted<float>(full.q);
    for (float& value : output.re) value += error_of(value);
    const Quality estimate = assess(output, sampled_reference(problem, output));
    EXPECT_TRUE(estimate.is_sampled);
    EXPECT_NEAR(estimate.rel_l2_error / assess(output, full).rel_l2_error, 1, 0.02);
  };
  expect_estimated([](float) { return 0.01F; });
  expect_estimated([](float value) { return value > 500 ? 1.0F : 0.001F; });
  expect_estimated([](float value) { return 1e-6F * value * value; });
}

TEST(MriqAcceptance, LooksAtEveryVoxelUnlessTheBoundSuffices) {
  const Problem problem(synthesize({.samples = 2048, .voxels = 70'000, .phase_turns = 10}),
                        Device::cpu);
  const auto runner = make_runner(parse_method("poly:9"), problem);
  Output output = runner->compute();
  AcceptanceTest acceptance(problem, {});
  const Acceptance by_bound = acceptance.check(runner->method(), output);
  EXPECT_TRUE(by_bound.meets_budget && by_bound.quality.is_sampled);
  EXPECT_FALSE(
      AcceptanceTest(problem, {}, Check::full).check(runner->method(), output).quality.is_sampled);

  // A fault that poly:3 could have, in a voxel that the sample lacks.
  const Reference sample = sampled_reference(problem, output);
  int unseen = 0;
  while (std::ranges::binary_search(sample.voxels, unseen)) ++unseen;
  output.re[unseen] += 1;
  const Acceptance by_all = acceptance.check(
      complete(parse_method("poly:3"), problem.extent(), problem.target()), output);
  EXPECT_FALSE(by_all.meets_budget || by_all.quality.is_sampled);
}

TEST(MriqTuning, SuppliesOnlyLaunchSettings) {
  const auto named = [](const char* asked, const char* tuned) {
    return to_string(
        with_tuned_launch(parse_method(asked), {parse_method(tuned)}, {2048, 262144, 36, 40}, {}));
  };
  EXPECT_EQ(named("poly:7,reduction=full", "poly:7,reduction=half,tile=32"), "poly:7");
  EXPECT_EQ(named("poly:7,rounding=rn", "poly:7,rounding=rz,tile=32"), "poly:7");
  EXPECT_EQ(named("poly:7,reduction=half,tile=64", "poly:7,reduction=half,tile=32,unroll=4"),
            "poly:7,reduction=half,tile=64,unroll=4");
  EXPECT_EQ(named("poly:7", "poly:7,phases=mma,tile=32"), "poly:7");
  EXPECT_EQ(named("table", "table,phases=wgmma"), "table,phases=wgmma");
  EXPECT_EQ(named("table,phases=mma", "table,phases=wgmma,tile=32"), "table,phases=mma");
  EXPECT_EQ(named("__sinf,warps=12", "__sinf,groups=8"), "__sinf,warps=12");
}

TEST(MriqTuning, EachArithmeticKeepsItsOwnEntry) {
  const TemporaryFolder folder;
  const auto file = folder.path() / "tuning.json";
  write_tuning(file, "card", "8x8", {{"poly:7,tile=32", 1}});
  write_tuning(file, "card", "8x8", {{"poly:7,reduction=half,tile=64", 2}});
  EXPECT_EQ(read_tuning(file, "8x8").size(), 2);
}

TEST(MriqTuning, TheFirstReleasesFileIsStillFoundAndRead) {
  const std::filesystem::path folder = "tests/compat/release_0_1/tuning";
  const auto file = folder / tuning_file_name("NVIDIA H100 80GB HBM3", 132, 13000);
  const Extent extent = {.samples = 512, .voxels = 32768, .phase_turns = 16, .largest_k = 16};
  const std::vector<TunedMethod> tuned = read_tuning(file, size_class(extent));
  ASSERT_EQ(tuned.size(), 3);
  EXPECT_EQ(tuned[0].method, "__sinf,warps=16,tile=32");
  for (const TunedMethod& entry : tuned) {
    EXPECT_TRUE(can_run(parse_method(entry.method), extent, limits_for_architecture(90)));
  }
}

}  // namespace
}  // namespace polytrig::apps::mriq
