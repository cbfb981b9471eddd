// Sums of so few samples that they stay in shared memory.
#include <gmock/gmock.h>

#include "fourier_sum/gpu/errors.hpp"
#include "fourier_sum/gpu/source.hpp"
#include "fourier_sum/plan.hpp"
#include "fourier_sum/tuned_launch.hpp"
#include "support/parallel.hpp"
#include "tests/common/errors.hpp"
#include "tests/fourier_sum/cases.hpp"

namespace polytrig::fourier_sum {
namespace {

Method completed(const std::string& spelling, int samples, int voxels = 4'000'000) {
  return complete(parse_method(spelling), {samples, voxels, 36, 24}, {});
}

TEST(ResidentSamples, AreChosenIfFewUnlessTheMethodHasCrews) {
  EXPECT_TRUE(completed("__sinf+table16:0", 150).is_resident());
  EXPECT_TRUE(completed("__sinf+table16:0", 700).is_resident());
  EXPECT_FALSE(completed("__sinf+table16:0", 1025).is_resident());
  EXPECT_FALSE(completed("__sinf+table16:0", 150, 63).is_resident());
  for (const std::string setting : {"schedule=streamed", "groups=1", "warps=8/8", "stage=32"}) {
    EXPECT_FALSE(completed("__sinf+table16:0," + setting, 150).is_resident()) << setting;
  }
}

TEST(ResidentSamples, KeepTheirSpelling) {
  const std::string spelling = to_string(completed("mix:7", 100));
  EXPECT_THAT(spelling, ::testing::HasSubstr("schedule=resident"));
  EXPECT_EQ(to_string(completed(spelling, 100)), spelling);
}

TEST(ResidentSamples, AreNotImposedByTuning) {
  const std::vector<Method> tuned = {parse_method("table16,tile=32,schedule=resident")};
  const auto filled = [&](const char* asked) {
    return to_string(with_tuned_launch(parse_method(asked), tuned, {100, 50'000, 36, 24}, {}));
  };
  EXPECT_EQ(filled("table16"), "table16,tile=32,schedule=resident");
  EXPECT_EQ(filled("table16,warps=8"), "table16,warps=8");
}

TEST(ResidentSamples, SayWhatTheyNeed) {
  EXPECT_REFUSED(completed("mix:7,phases=mma,schedule=resident", 417), "at most 416 samples");
  EXPECT_REFUSED(completed("__sinf,schedule=resident", 1025), "at most 1024 samples");
  EXPECT_REFUSED(completed("table16,schedule=resident", 99, 10), "a whole tile");
  EXPECT_REFUSED(completed("table16,schedule=resident,chunk=64", 99), "a chunk");
  EXPECT_REFUSED(completed("sfu24,schedule=resident", 99), "no wgmma");
  EXPECT_REFUSED(completed("sfu16+table16,schedule=resident", 99), "not both in halves");
  EXPECT_REFUSED(completed("mix:7,phases=fma,shares=0.5,schedule=resident", 99), "shares=0.75");
  EXPECT_REFUSED(completed("mix:7,phases=f64,schedule=resident", 99), "phases=mma");
}

TEST(ResidentSamples, ArePaddedToAStepAtMost) {
  for (const std::string name : {"__sinf", "table16", "__sinf+table16:0", "mix:7"}) {
    for (const int samples : {1, 8, 97, 330, 1021}) {
      const auto [first, second] =
          completed(name + ",schedule=resident", samples).fitted.resident_samples;
      EXPECT_EQ(first + second, (samples + 7) / 8 * 8) << name << " with " << samples;
    }
  }
}

TEST(ResidentSamples, LetTheSfuAndAPolynomialTakeTurns) {
  const Method method = completed("mix:7", 130);
  EXPECT_TRUE(takes_turns(method)) << to_string(method);
  EXPECT_THAT(method.fitted.resident_samples, ::testing::ElementsAre(102, 34));

  EXPECT_TRUE(takes_turns(completed("mix:7", 300, 1'683'333)));
  EXPECT_FALSE(takes_turns(completed("mix:7", 5000)));
  for (const std::string setting : {"phases=mma", "shares=0.6", "schedule=streamed"}) {
    EXPECT_FALSE(takes_turns(completed("mix:7," + setting, 130))) << setting;
  }
}

TEST(ResidentSamples, LeaveAPolynomialsReductionToTheProductOnlyIfItIsOfWholeTurns) {
  const auto is_factored = [](const std::string& spelling, int role) {
    const Method method = completed(spelling + ",schedule=resident", 130);
    return has_factored_product(method, method.roles.at(role));
  };
  EXPECT_TRUE(is_factored("mix:7", 1));
  EXPECT_FALSE(is_factored("mix:7", 0));
  EXPECT_FALSE(is_factored("mix:7,reduction=half", 1));
  EXPECT_FALSE(is_factored("mix:7,phases=mma", 1));
  EXPECT_FALSE(is_factored("poly:7", 0));
}

TEST(ResidentSamples, CompileEvenIfARoleHasNone) {
  SKIP_WITHOUT_NVRTC();
  const std::array<std::pair<const char*, int>, 3> requests = {
      {{"__sinf+table16:0", 1}, {"mix:7", 70}, {"__sinf", 512}}};
  parallel_for(requests.size(), [&](std::size_t i) {
    const auto& [name, samples] = requests[i];
    const Method method = completed(std::string(name) + ",schedule=resident", samples);
    EXPECT_THAT(runtime::compile_cuda(gpu_source(method, false), 90).cubin,
                ::testing::StartsWith("\177ELF"));
  });
}

TEST(GpuResidentSamples, KeepTheirExpectedErrorAndTheirBits) {
  SKIP_WITHOUT_GPU();
  const std::vector<std::pair<std::string, Case>> requests = {
      {"__sinf+table16:0", {.voxels = 400'009, .samples = 130}},
      {"__sinf+table16:0", {.voxels = 65, .samples = 7, .terms = 5, .phase_turns = 20}},
      {"__sinf+blend16:1", {.voxels = 9001, .samples = 512, .weights = Weights::uneven}},
      {"__sinf+table16:0", {.voxels = 9001, .samples = 1013}},
      {"__sinf+blend16:1,shares=0.2", {.voxels = 5003, .samples = 950}},
      {"__sinf+table16,shares=0.7", {.voxels = 5003, .samples = 430}},
      {"blend16", {.voxels = 5003, .samples = 1024, .columns = 3}},
      {"__sinf+table32", {.voxels = 9001, .samples = 300, .weights = Weights::single}},
      {"mix:11", {.voxels = 70'001, .samples = 99, .layout = Layout::reversed}},
      {"mix:11,phases=mma", {.voxels = 5003, .samples = 181}},
      {"mix:11", {.voxels = 5003, .samples = 60, .terms = 1}},
      {"mix:11", {.voxels = 5003, .samples = 60, .terms = 6, .geometry = Geometry::uneven}},
      {"mix:11", {.voxels = 4096, .samples = 256, .terms = 2, .geometry = Geometry::grid}},
      {"mix:7,reduction=half", {.voxels = 5003, .samples = 60}},
      {"mix:7", {.voxels = 97, .samples = 1}},
      {"mix:9", {.voxels = 9001, .samples = 1021, .weights = Weights::uneven}},
      {"blend32", {.voxels = 5003, .samples = 75, .phase_turns = 2e4}},
      {"sinf", {.voxels = 5003, .samples = 281}},
      {"blend16:2", {.voxels = 5003, .samples = 200, .columns = 35, .layout = Layout::transposed}},
      {"table32,phases=dmma", {.voxels = 5003, .samples = 50, .columns = 2, .phase_turns = 2e4}},
      {"__sinf", {.voxels = 5003, .samples = 33, .columns = 3}},
      {"table64", {.voxels = 5003, .samples = 100, .w_is_double = true}}};
  parallel_for(requests.size(), [&](std::size_t i) {
    auto [name, c] = requests[i];
    // The error is held against the method's own. This leaves room for one running sum.
    c.tolerance = 1e-2;
    if (!can_run(parse_method(name), {1, 1}, limits_of(Device::cuda))) return;
    const apps::sum::Input input = input_of(c);
    FourierSum plan = plan_for(c, input, Device::cuda);
    plan.set_method(name + ",schedule=resident");
    const Outcome outcome = execute_case(plan, c, input, Device::cuda);
    EXPECT_LE(quality_of(c, input, outcome.out).error,
              error_margin(c.voxels) * outcome.expected_error)
        << outcome.method;
    EXPECT_TRUE(execute_case(plan, c, input, Device::cuda).out.bytes == outcome.out.bytes)
        << outcome.method;
  });
}

}  // namespace
}  // namespace polytrig::fourier_sum
