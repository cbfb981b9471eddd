#include "kernels/families/sincos_turns.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "runtime/host_compiler.hpp"
#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::kernels {
namespace {

const std::string kThreePeriods = R"(
extern "C" void call(int period, float phase, float* s, float* c) {
  if (period == 0) full(phase, s, c);
  if (period == 1) half(phase, s, c);
  if (period == 2) quarter(phase, s, c);
})";

TEST(SincosTurns, EachPeriodHasItsMinimaxError) {
  const runtime::SharedLibrary library = runtime::compile_host(
      {.name = "periods.cpp",
       .text = sincos_turns_source("full", 7, Period::full) +
               sincos_turns_source("half", 5, Period::half) +
               sincos_turns_source("quarter", 3, Period::quarter) + kThreePeriods});
  const auto call = library.function<void(int, float, float*, float*)>("call");
  const std::array<double, 3> minimax_errors = {2.50e-4, 6.77e-5, 1.51e-4};
  for (int period = 0; period < 3; ++period) {
    double worst = 0;
    for (int i = -4000; i <= 4000; ++i) {
      const float phase = i * (i % 2 == 0 ? 0.00123F : 262.1F);
      const double angle = 2 * std::numbers::pi * std::remainder(phase, 1);
      float sine = 0;
      float cosine = 0;
      call(period, phase, &sine, &cosine);
      worst =
          std::max({worst, std::abs(sine - std::sin(angle)), std::abs(cosine - std::cos(angle))});
    }
    EXPECT_NEAR(worst / minimax_errors[period], 1, 0.02) << period;
  }
}

TEST(SincosTurns, CompilesForTheGpuWithoutWarnings) {
  SKIP_WITHOUT_NVRTC();
  const runtime::CudaBinary binary =
      runtime::compile_cuda({.name = "call.cu",
                             .text = sincos_turns_source("f", 7, Period::full) +
                                     "__global__ void call(float* v) { f(v[0], v + 1, v + 2); }"},
                            90);
  EXPECT_THAT(binary.log, ::testing::Not(::testing::HasSubstr("warning")));
  EXPECT_THAT(binary.ptx, ::testing::HasSubstr("fma.rn.f32"));
}

TEST(SincosTurns, RefusesAnEvenDegree) {
  EXPECT_REFUSED(sincos_turns_source("f", 6, Period::full), "must be odd");
}

}  // namespace
}  // namespace polytrig::kernels
