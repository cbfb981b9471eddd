// The method blend32, which takes its weights in polar form.
#include <gmock/gmock.h>

#include "fourier_sum/gpu/errors.hpp"
#include "fourier_sum/gpu/source.hpp"
#include "fourier_sum/plan.hpp"
#include "support/parallel.hpp"
#include "tests/common/errors.hpp"
#include "tests/fourier_sum/cases.hpp"

namespace polytrig::fourier_sum {
namespace {

Method fitted(const char* spelling, double turns = 36, int columns = 1) {
  return complete(parse_method(spelling),
                  {5000, 70'000, turns, 24, false, {3, columns, Element::c64, false}}, {});
}

TEST(PolarWeights, TakeOneColumnAtATime) {
  EXPECT_EQ(fitted("blend32", 36, 3).columns, 1);
  EXPECT_REFUSED(fitted("blend32,columns=2", 36, 3), "one column");
}

TEST(PolarWeights, NeedFixedPointPhasesInDouble) {
  EXPECT_EQ(fitted("blend32").roles[0].phases, Phases::dmma);
  EXPECT_REFUSED(fitted("blend32,phases=f64"), "needs phases=dmma");
  EXPECT_REFUSED(fitted("blend32", 262'145), "within 262144 turns");
}

TEST(PolarWeights, CompileBesideAnotherPath) {
  SKIP_WITHOUT_NVRTC();
  EXPECT_THAT(runtime::compile_cuda(gpu_source(fitted("poly:11+blend32"), true), 90).cubin,
              ::testing::StartsWith("\177ELF"));
}

TEST(GpuPolarWeights, KeepTheirExpectedError) {
  SKIP_WITHOUT_GPU();
  if (!can_run(parse_method("blend32"), {1, 1}, limits_of(Device::cuda))) {
    GTEST_SKIP() << "this GPU lacks blend32";
  }
  // The table's 1,024 segments are 1 more than a multiple of 93. So on this grid its errors would
  // add up at every voxel, but for the dither.
  const Case grid{.voxels = 93 * 93,
                  .samples = 93 * 93,
                  .terms = 2,
                  .geometry = Geometry::grid,
                  .weights = Weights::constant};
  const std::vector<std::pair<const char*, Case>> requests = {
      {"blend32", grid},
      {"__sinf+blend32,phases=dmma", grid},
      {"blend32,unroll=1,tile=16", {.voxels = 9001, .samples = 1001, .weights = Weights::single}},
      {"blend32", {.voxels = 5003, .samples = 7001, .phase_turns = 2.5e5, .x_is_double = true}},
      {"blend32", {.voxels = 5003, .phase_turns = 2.5e5, .geometry = Geometry::offset}},
      {"blend32", {.voxels = 3001, .terms = 32, .columns = 3, .weights = Weights::uneven}},
      {"blend32,schedule=resident", {.voxels = 3001, .terms = 4, .w_is_complex = false}},
      {"blend32", {.voxels = 3001, .terms = 1, .w_is_double = true, .layout = Layout::reversed}}};
  parallel_for(requests.size(), [&](std::size_t i) {
    auto [name, c] = requests[i];
    c.tolerance = 5e-6;
    const apps::sum::Input input = input_of(c);
    FourierSum plan = plan_for(c, input, Device::cuda);
    plan.set_method(name);
    const Outcome outcome = execute_case(plan, c, input, Device::cuda);
    EXPECT_LE(quality_of(c, input, outcome.out).error, outcome.expected_error)
        << outcome.method << ", " << to_string(c);
    EXPECT_TRUE(execute_case(plan, c, input, Device::cuda).out.bytes == outcome.out.bytes)
        << outcome.method;
  });
}

}  // namespace
}  // namespace polytrig::fourier_sum
