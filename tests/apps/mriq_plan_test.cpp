// Methods, plans, generated kernels and tuning, as far as they go without a GPU.
#include <gtest/gtest.h>

#include "apps/mriq/candidates.hpp"
#include "apps/mriq/tuning_file.hpp"
#include "fourier_sum/gpu/layout.hpp"
#include "fourier_sum/kernel_source.hpp"
#include "fourier_sum/neighbours.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::apps::mriq {
namespace {

using namespace fourier_sum;

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr Extent kLargeExtent = {
    .samples = 2048, .voxels = 262144, .phase_turns = 36, .largest_k = 40};

Extent with_turns(double phase_turns) {
  Extent extent = kLargeExtent;
  extent.phase_turns = phase_turns;
  return extent;
}

Method planned(std::string_view method, const DeviceLimits& limits = {},
               const Extent& extent = kLargeExtent) {
  return complete(parse_method(method), extent, limits);
}

std::vector<std::string> spellings(const std::vector<Method>& methods) {
  std::vector<std::string> words;
  words.reserve(methods.size());
  for (const Method& method : methods) words.push_back(to_string(method));
  return words;
}

runtime::CudaBinary compiled(const Method& method, int architecture) {
  return runtime::compile_cuda(kernel_source(method, Device::cuda), architecture);
}

TEST(MriqMethod, ADecidedMethodReadsBack) {
  EXPECT_EQ(method_name(parse_method(" __SINF + Poly:7 ")), "mix:7");
  for (const char* text :
       {"mix:7,reduction=half", "__sinf+table16:0+poly:9,shares=0.2/0.7", "table"}) {
    const std::string decided = to_string(planned(text));
    EXPECT_EQ(to_string(parse_method(decided)), decided);
  }
}

TEST(MriqMethod, FaultsAreNamed) {
  EXPECT_REFUSED(parse_method("cordic"), "unknown method 'cordic'");
  EXPECT_REFUSED(parse_method("poly:8"), "an odd number");
  EXPECT_REFUSED(parse_method("poly"), "needs a degree after a colon");
  EXPECT_REFUSED(parse_method("sinf:3"), "takes nothing after a colon");
  EXPECT_REFUSED(parse_method("mix:7,shares=0.5/0.9"), "add up to 1.4");
  EXPECT_REFUSED(parse_method("mix:7,warps=4/4/4"), "has 3 values");
  EXPECT_REFUSED(parse_method("mix:7,tile=48"), "multiple of 32");
  EXPECT_REFUSED(planned("mix:7,warps=32/32"), "has 64 warps");
  EXPECT_REFUSED(planned("mix:7,warps=8/12,groups=8"), "cannot divide 12 warps");
}

TEST(MriqPlan, WhatADeviceLacksIsRefusedByName) {
  const DeviceLimits cpu = limits_of(Device::cpu);
  EXPECT_REFUSED(planned("__sinf", cpu), "method '__sinf' needs a GPU");
  EXPECT_REFUSED(planned("mix:7", cpu), "method 'mix:7' needs a GPU");
  EXPECT_REFUSED(planned("table16", limits_for_architecture(75)), "sm_80 or newer");
  EXPECT_REFUSED(planned("table16:0", limits_for_architecture(86)), "bytes of shared memory");
  EXPECT_REFUSED(planned("mix:7,phases=wgmma", limits_for_architecture(100)), "needs sm_90");
}

TEST(MriqPlan, LargePhasesGetDoublesOrARefusal) {
  EXPECT_EQ(planned("mix:7", {}, with_turns(5000)).roles[1].phases, Phases::f64);
  EXPECT_REFUSED(planned("sinf,phases=fma", {}, with_turns(5000)), "within 1024 turns");
  EXPECT_REFUSED(planned("table16", {}, with_turns(401)), "within 400 turns");
  EXPECT_REFUSED(planned("sinf", {}, with_turns(1e13)), "matching units");
  EXPECT_THAT(spellings(candidates(with_turns(200), {})),
              ::testing::AllOf(Contains("table16"), Not(Contains("__sinf+table16:0"))));
}

TEST(MriqPlan, SmallInputsStartWithMethodsThatNeedLessSetUp) {
  const auto first = [](int voxels) {
    return to_string(candidates({2048, voxels, 36, 24}, {})[0]);
  };
  EXPECT_EQ(first(4096), "__sinf");
  EXPECT_EQ(first(8192), "__sinf");  // A table promises too little here.
  EXPECT_EQ(first(32'768), "table16");
  EXPECT_EQ(first(262'144), "__sinf+table16:0");
}

TEST(MriqPlan, TheGridCoversEverySample) {
  for (const int samples : {1, 33, 2049, 3'000'017}) {
    for (const int voxels : {1, 4099, 1'000'003}) {
      const Extent extent{samples, voxels, 1, 1};
      const Method method = planned("__sinf+table16:0", {}, extent);
      const GridLayout grid = grid_layout(method, extent, {});
      EXPECT_GE(grid.splits * grid.split_samples, samples);
      EXPECT_LT((grid.splits - 1) * grid.split_samples, samples);
      EXPECT_LE(block_layout(method).shared_bytes(grid.chunk_samples),
                DeviceLimits{}.max_shared_bytes);
    }
  }
}

TEST(MriqTargets, HaveTheirArchitecturesSharedMemory) {
  const std::map<int, int> kib = {{75, 64}, {86, 99}, {87, 163}, {103, 227}, {110, 227}, {121, 99}};
  for (const auto& [architecture, expected] : kib) {
    EXPECT_EQ(limits_for_architecture(architecture).max_shared_bytes, 1024 * expected);
  }
}

class MriqKernels : public ::testing::TestWithParam<int> {};

TEST_P(MriqKernels, Compile) {
  SKIP_WITHOUT_NVRTC();
  if (GetParam() > 90 && runtime::nvrtc_version() < 12080)
    GTEST_SKIP() << "NVRTC is older than this GPU";
  const DeviceLimits limits = limits_for_architecture(GetParam());
  std::vector<Method> methods = candidates(kLargeExtent, limits);
  for (const Path& path : all_paths()) {
    const bool needs_degree = !path.parameter.empty() && path.default_parameter.empty();
    methods.push_back(parse_method(std::string(path.name) + (needs_degree ? ":7" : "")));
  }
  methods.push_back(parse_method("mix:7,phases=fma"));
  methods.push_back(parse_method("__sinf+table16+poly:5,reduction=quarter,phases=f64/mma/fma"));
  std::erase_if(methods,
                [&](const Method& method) { return !can_run(method, kLargeExtent, limits); });
  ASSERT_GE(methods.size(), 8);
  parallel_for(methods.size(), [&](std::size_t i) {
    methods[i].unroll = 1;
    EXPECT_THAT(compiled(complete(methods[i], kLargeExtent, limits), GetParam()).cubin,
                ::testing::StartsWith("\177ELF"));
  });
}

INSTANTIATE_TEST_SUITE_P(ForSm, MriqKernels, ::testing::Values(75, 86, 90, 120));

TEST(MriqDoubles, HaveAKernelThatCompiles) {
  SKIP_WITHOUT_NVRTC();
  Extent extent = with_turns(5000);
  extent.is_rounded = true;
  const Method method = planned("mix:7", {}, extent);
  EXPECT_TRUE(method.reads_doubles);
  EXPECT_THAT(compiled(method, 90).ptx, HasSubstr("ld.global.nc.f64"));
}

TEST(MriqBaselines, OnlyTheFastOneUsesTheSfu) {
  SKIP_WITHOUT_NVRTC();
  EXPECT_THAT(compiled(planned("sinf"), 90).ptx, Not(HasSubstr("sin.approx")));
  EXPECT_THAT(compiled(planned("poly:7"), 90).ptx, Not(HasSubstr("sin.approx")));
  EXPECT_THAT(compiled(planned("__sinf"), 90).ptx, HasSubstr("sin.approx"));
}

TEST(MriqPlan, GivesAMixturesSfuWarpgroupPhasesWhereTheyFit) {
  EXPECT_EQ(planned("mix:7").roles[0].phases, Phases::wgmma);
  EXPECT_EQ(planned("mix:7").roles[1].phases, Phases::mma);
  EXPECT_EQ(planned("mix:7", limits_for_architecture(80)).roles[0].phases, Phases::mma);
  for (const char* method : {"mix:7,phases=mma", "mix:7,groups=2", "mix:7,warps=6/6"}) {
    EXPECT_EQ(planned(method).roles[0].phases, Phases::mma) << method;
  }
}

TEST(MriqTuning, NeighboursVaryEachSetting) {
  const auto steps = spellings(neighbours(parse_method("mix:7,shares=0.5"), kLargeExtent, {}));
  for (const char* change :
       {"shares=0.5156/0.4844", "tile=128", "unroll=4", "phases=mma/mma", "groups=8"}) {
    EXPECT_THAT(steps, Contains(HasSubstr(change)));
  }
  EXPECT_THAT(steps, Not(Contains(HasSubstr("unroll=2"))));
}

TEST(MriqTuning, TunedMethodsMoveOnlyAsFarAsWasMeasured) {
  const auto order = [](const std::vector<Method>& tuned) {
    return spellings(with_tuning(
        {parse_method("table16"), parse_method("mix:7"), parse_method("__sinf")}, tuned));
  };
  EXPECT_THAT(order({parse_method("__sinf,tile=32")}),
              ElementsAre("table16", "mix:7", "__sinf,tile=32", "__sinf"));
  EXPECT_THAT(order({parse_method("__sinf,tile=32"), parse_method("mix:7,tile=32")}),
              ElementsAre("table16", "__sinf,tile=32", "mix:7,tile=32", "mix:7", "__sinf"));
}

TEST(MriqTuning, TheFileKeepsOtherMethodsAndSizes) {
  const TemporaryFolder folder;
  const auto file = folder.path() / "tuning.json";
  EXPECT_TRUE(read_tuning(file, "8x8").empty());
  write_tuning(file, "card", "8x8", {{"mix:7,tile=32", 1}, {"__sinf,tile=32", 2}});
  write_tuning(file, "card", "16x8", {{"table", 5}});
  write_tuning(file, "card", "8x8", {{"mix:7,tile=64", 3}});
  EXPECT_THAT(read_tuning(file, "8x8"), ElementsAre(::testing::FieldsAre("__sinf,tile=32", 2),
                                                    ::testing::FieldsAre("mix:7,tile=64", 3)));
  EXPECT_EQ(read_tuning(file, "16x8").size(), 1);

  write_file(file, R"({"format": 2})");
  EXPECT_REFUSED(write_tuning(file, "card", "8x8", {}), "its format is 2");
  write_file(file, R"({"format": 1, "sizes": {"8x8": [{"method": 4}]}})");
  EXPECT_REFUSED(read_tuning(file, "8x8"), "cannot be used");
  write_file(file, R"({"format": )" + std::string(500000, '[') + std::string(500000, ']') + "}");
  EXPECT_REFUSED(read_tuning(file, "8x8"), "nests too deeply");
}

}  // namespace
}  // namespace polytrig::apps::mriq
