// The GPU's plans: what is chosen, how the work is divided, and that the kernels compile. Only the
// tests whose names start with Gpu need one.
#include <gmock/gmock.h>

#include <cstdlib>
#include <tuple>

#include "fourier_sum/gpu/choose.hpp"
#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/gpu/source.hpp"
#include "support/parallel.hpp"
#include "tests/common/errors.hpp"
#include "tests/fourier_sum/cases.hpp"

namespace polytrig::fourier_sum {
namespace {

/// A sum with x within half a unit, and k uniform in a cube.
struct PlanRequest {
  int terms = 3;
  long long columns = 1;
  double tolerance = 1e-4;
  double phase_turns = 36;
  int architecture = 90;
  int voxels = 65536, samples = 32768;

  [[nodiscard]] Extent extent() const {
    const Element weights = tolerance < kLeastFloatTolerance ? Element::c128 : Element::c64;
    return {.samples = samples,
            .voxels = voxels,
            .phase_turns = phase_turns,
            .form = {terms, columns, weights, false}};
  }

  [[nodiscard]] DeviceLimits limits() const { return limits_for_architecture(architecture); }

  [[nodiscard]] ChosenMethod choose() const {
    const double largest_k = 2 * phase_turns / terms;
    const PhaseTerms sizes =
        phase_terms(std::vector<Spread>(terms, {0.5, 0.29}),
                    std::vector<Spread>(terms, {largest_k, 0.58 * largest_k}), false);
    return choose_method(extent(), sizes, tolerance, limits());
  }
};

TEST(SumPlanOnGpus, EveryArchitectureHasAMethodForEveryTolerance) {
  for (const int architecture : {75, 80, 86, 90, 120}) {
    for (const double tolerance : {1e-2, 5e-5, 2e-7, 1e-12}) {
      for (const PlanRequest& form : {PlanRequest{1, 1, tolerance, 0x1p39, architecture, 1, 1},
                                      PlanRequest{32, 100, tolerance, 36, architecture}}) {
        const ChosenMethod chosen = form.choose();
        EXPECT_LE(error_margin(form.voxels) * chosen.choice.expected_error, tolerance);
        EXPECT_LE(block_layout(chosen.method).shared_bytes(*chosen.method.stage),
                  form.limits().max_shared_bytes)
            << chosen.choice.method;
      }
    }
  }
}

TEST(SumPlanOnGpus, TheChoiceFollowsThePipesThatAreFast) {
  const auto method = [](const PlanRequest& request) { return request.choose().choice.method; };
  using ::testing::HasSubstr;
  EXPECT_THAT(method({16, 32, 1e-3}), HasSubstr("sums=wgmma"));
  EXPECT_THAT(method({16, 32, 5e-5}), HasSubstr("sfu24"));
  EXPECT_THAT(method({3, 1, 1e-5, 2e4}), HasSubstr("blend32"));
  EXPECT_THAT(method({3, 2, 1e-5, 2e4}), HasSubstr("table32,phases=dmma"));
  EXPECT_THAT(method({3, 1, 1e-5, 1e6}), HasSubstr("table32,phases=dmma"));
  EXPECT_THAT(method({3, 1, 1e-5, 2e4, 86}), HasSubstr("__sinf,phases=f64"));
  EXPECT_THAT(method({3, 1, 1e-12, 1e9}), HasSubstr("table64,phases=compensated"));
}

TEST(SumPlanOnGpus, AToleranceOutOfReachNamesTheLeast) {
  EXPECT_REFUSED(std::ignore = (PlanRequest{3, 1, 1e-14}.choose()),
                 "the least tolerance for this sum");
}

TEST(SumPlanOnGpus, CrewsCoverEveryRunAndShareThemEvenly) {
  for (const std::string spelling : {"table16", "__sinf+table16:0", "__sinf"}) {
    for (const auto& [voxels, samples] : {std::pair{1, 1},
                                          {4099, 131'071},
                                          {300'007, 4099},
                                          {5'000'011, 127},
                                          {1 << 30, 1 << 30}}) {
      const Extent extent{samples, voxels, 1, 1};
      const Method method = complete(parse_method(spelling + ",schedule=streamed"), extent, {});
      const GridLayout grid = grid_layout(method, extent, {});
      EXPECT_GE(1LL * grid.spans * *method.groups * *method.tile, voxels);
      long long runs = 0;
      for (std::size_t i = 0; i < grid.roles.size(); ++i) {
        const RoleDivision& role = grid.roles[i];
        const int places = grid.blocks * *method.roles[i].warps / *method.groups;
        runs += role.runs;
        EXPECT_LE(role.crews, places);
        EXPECT_GE(role.crews * role.crew_runs, 1LL * grid.spans * role.runs);
        if (grid.has_partners) {
          EXPECT_EQ(role.crew_runs * grid.roles[0].runs, grid.roles[0].crew_runs * role.runs);
          EXPECT_EQ(role.crew_runs % role.runs, 0);
        }
        if (voxels > 1) {
          EXPECT_GE(role.crews, 0.95 * places) << to_string(method) << ", " << voxels << " voxels";
        }
      }
      EXPECT_EQ(runs, (samples + kRunSamples - 1) / kRunSamples);
    }
  }
}

TEST(SumPlanOnGpus, TheChosenKernelsCompileAndKeepTheirProductsInTheBackground) {
  SKIP_WITHOUT_NVRTC();
  const std::vector<PlanRequest> requests = {{4, 8, 5e-5},         {16, 32, 1e-3},
                                             {16, 32, 5e-5},       {3, 1, 1e-5, 2e4, 80},
                                             {5, 3, 1e-3, 36, 86}, {2, 2, 1e-12, 1e9, 75}};
  parallel_for(requests.size(), [&](std::size_t i) {
    const ChosenMethod chosen = requests[i].choose();
    const runtime::CudaBinary binary =
        runtime::compile_cuda(gpu_source(chosen.method, i % 2 == 1), requests[i].architecture);
    EXPECT_THAT(binary.cubin, ::testing::StartsWith("\177ELF"));
    EXPECT_THAT(binary.log, ::testing::Not(::testing::HasSubstr("serialized")))
        << chosen.choice.method;
  });
}

TEST(GpuSumMethods, KeepTheirExpectedErrorOnAGrid) {
  SKIP_WITHOUT_GPU();
  // 2^20 is 1 more than a multiple of 75. So without a dither, the rounding of a phase to 20 bits
  // would be a function of the phase, and the errors of all terms would add up.
  const Case c{.voxels = 75 * 75,
               .samples = 75 * 75,
               .terms = 2,
               .tolerance = 1e-5,
               .geometry = Geometry::grid,
               .weights = Weights::constant};
  const apps::sum::Input input = input_of(c);
  const std::array methods = {"blend16", "table16", "table32:17",          "table32", "sfu16",
                              "sfu24",   "sfu32",   "table32,phases=dmma", "__sinf"};
  parallel_for(methods.size(), [&](std::size_t i) {
    if (!can_run(parse_method(methods[i]), {1, 1}, limits_of(Device::cuda))) return;
    FourierSum plan = plan_for(c, input, Device::cuda);
    plan.set_method(methods[i]);
    const Outcome outcome = execute_case(plan, c, input, Device::cuda);
    EXPECT_LE(quality_of(c, input, outcome.out).error,
              error_margin(c.voxels) * outcome.expected_error)
        << outcome.method;
  });
}

TEST(GpuSumInBytes, KeepsItsExpectedErrorWhateverTheWeights) {
  SKIP_WITHOUT_GPU();
  if (!can_run(parse_method("sfu24"), {1, 1}, limits_of(Device::cuda))) GTEST_SKIP() << "no wgmma";
  // Few turns, so that the bytes' roundings are most of the error. Each column is another draw.
  Case c{.voxels = 3001, .samples = 6007, .columns = 64, .tolerance = 2.5e-5, .phase_turns = 2};
  for (const Weights weights : {Weights::single, Weights::uneven, Weights::constant}) {
    c.weights = weights;
    const apps::sum::Input input = input_of(c);
    FourierSum plan = plan_for(c, input, Device::cuda);
    plan.set_method("sfu24,phases=wgmma");
    const Outcome outcome = execute_case(plan, c, input, Device::cuda);
    EXPECT_LE(quality_of(c, input, outcome.out).error,
              error_margin(c.voxels) * outcome.expected_error)
        << to_string(c);
  }
}

TEST(GpuSumPartners, FinishEveryTileWhicheverRoleIsAhead) {
  SKIP_WITHOUT_GPU();
  const Case c{.voxels = 700'001, .samples = 130, .columns = 2};
  const apps::sum::Input input = input_of(c);
  for (const char* spelling : {"mix:11,shares=0.2/0.8", "mix:11,shares=0.8/0.2"}) {
    const Extent extent{.samples = 130, .voxels = 700'001, .form = {3, 2, Element::c64, false}};
    ASSERT_TRUE(
        complete(parse_method(spelling), extent, limits_of(Device::cuda)).fitted.has_partners);
    FourierSum plan = plan_for(c, input, Device::cuda);
    plan.set_method(spelling);
    const Outcome outcome = execute_case(plan, c, input, Device::cuda);
    EXPECT_LE(quality_of(c, input, outcome.out).error, c.tolerance) << outcome.method;
    EXPECT_TRUE(execute_case(plan, c, input, Device::cuda).out.bytes == outcome.out.bytes)
        << outcome.method;
  }
}

TEST(GpuSumPlansForOlderGpus, KeepTheTolerance) {
  SKIP_WITHOUT_GPU();
  for (const int architecture : {75, 80, 86}) {
    if (architecture >= runtime::gpu().architecture) continue;
    std::vector<Case> cases(12);
    int seed = 100 * architecture;
    for (Case& c : cases) c = random_case(seed++, 3e7);
    setenv("POLYTRIG_PLAN_FOR", std::to_string(architecture).c_str(), 1);
    expect_tolerances(cases, Device::cuda);
    unsetenv("POLYTRIG_PLAN_FOR");
  }
}

}  // namespace
}  // namespace polytrig::fourier_sum
