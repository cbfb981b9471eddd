// Every method against float64, on the device that it runs on.
#include <gtest/gtest.h>

#include <cmath>

#include "apps/mriq/choose.hpp"
#include "apps/mriq/parboil.hpp"
#include "apps/mriq/synthetic.hpp"
#include "apps/mriq/tune.hpp"
#include "support/random.hpp"
#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"
#include "tests/common/shared_data.hpp"

namespace polytrig::apps::mriq {
namespace {

using namespace fourier_sum;

struct MethodCase {
  Device device;
  const char* method;
  /// The most that one term may be off, for a weight of 1: the path's own error, and 4e-5 for a
  /// float phase of 36 turns.
  double term_error;

  friend std::ostream& operator<<(std::ostream& stream, const MethodCase& self) {
    return stream << self.method;
  }
};

double total_weight(const Input& input) {
  double total = 0;
  for (int i = 0; i < input.samples(); ++i)
    total += std::pow(std::hypot(input.phi_re[i], input.phi_im[i]), 2);
  return total;
}

class MriqMethods : public ::testing::TestWithParam<MethodCase> {
 protected:
  void SetUp() override {
    if (GetParam().device == Device::cpu) return;
    SKIP_WITHOUT_GPU();
    if (!can_run(parse_method(GetParam().method), {1, 1}, limits_of(Device::cuda))) {
      GTEST_SKIP() << "this GPU lacks what the method needs";
    }
  }

  /// Checks the error and that a second runner gives the same bits.
  static Output checked_output(const Input& input) {
    const Problem problem(input, GetParam().device);
    const Method method = parse_method(GetParam().method);
    Output output = make_runner(method, problem)->compute();
    EXPECT_LE(assess(output, full_reference(problem)).max_abs_error,
              GetParam().term_error * total_weight(input));
    EXPECT_TRUE(make_runner(method, problem)->compute() == output);
    return output;
  }
};

TEST_P(MriqMethods, TakeAwkwardSizes) {
  for (const auto& [samples, voxels] :
       {std::pair{1, 1}, {1, 1009}, {37, 131}, {4099, 67}, {20011, 2}}) {
    SCOPED_TRACE(::testing::Message() << samples << " samples, " << voxels << " voxels");
    checked_output(synthesize({.samples = samples, .voxels = voxels, .origin = false}));
  }
}

TEST_P(MriqMethods, TakeSeveralChunksAndSpans) {
  const int voxels = GetParam().device == Device::cuda ? 300'007 : 263;
  checked_output(synthesize({.samples = 4127, .voxels = voxels, .weight_decades = 12}));

  // Two classes of weight, so that the roles rank them, but close enough for each to show.
  Input input = synthesize({.samples = 4127, .voxels = voxels});
  input.phi_im.assign(4127, 0);
  for (int i = 0; i < 4127; ++i) input.phi_re[i] = i % 8 == 0 ? 1.5F : 1;
  // A coarse path's own errors can add up to more than one sample, but not to a run of 32.
  const double lost_weight = GetParam().term_error < 1e-4 ? 1 : kRunSamples;
  // At the origin all terms point one way, so a lost sample is missing from the sum in full.
  EXPECT_NEAR(checked_output(input).re[0], total_weight(input), lost_weight / 2);
}

TEST_P(MriqMethods, GiveTheSameBitsInOtherUnits) {
  Input input = synthesize({.samples = 300, .voxels = 200});
  const Output in_fields_of_view = checked_output(input);
  for (float& k : input.kx) k *= 0x1p70F;
  for (float& x : input.x) x *= 0x1p-70F;
  for (float& k : input.kz) k *= 0x1p-70F;
  for (float& z : input.z) z *= 0x1p70F;
  EXPECT_TRUE(checked_output(input) == in_fields_of_view);
}

TEST_P(MriqMethods, TakeZeroAndExtremeWeightsAndAnUnusedAxis) {
  Input input = synthesize({.samples = 300, .voxels = 200});
  input.ky.assign(300, 0);
  input.y.assign(200, 3e38F);
  for (const float factor : {1e17F, 1e-30F, 0.0F}) {
    for (float& phi : input.phi_re) phi *= factor;
    for (float& phi : input.phi_im) phi *= factor;
    checked_output(input);
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, MriqMethods,
                         ::testing::Values(MethodCase{Device::cpu, "sinf", 4e-5},
                                           MethodCase{Device::cpu, "poly:7", 3e-4},
                                           MethodCase{Device::cpu, "poly:5,reduction=half", 1.2e-4},
                                           MethodCase{Device::cpu, "poly:11,phases=f64", 2e-6}));

constexpr MethodCase on_gpu(const char* method, double term_error) {
  return {Device::cuda, method, term_error};
}

INSTANTIATE_TEST_SUITE_P(
    Gpu, MriqMethods,
    ::testing::Values(
        on_gpu("sinf", 4e-5), on_gpu("sincosf", 4e-5), on_gpu("sincospif,phases=f64", 2e-6),
        on_gpu("__sinf", 6e-5), on_gpu("poly:7", 3e-4), on_gpu("mix:7,phases=fma", 3e-4),
        on_gpu("mix:9", 6e-5), on_gpu("mix:9,phases=mma", 6e-5), on_gpu("table", 6e-5),
        on_gpu("__sinf+table:1,phases=wgmma/mma", 6e-5), on_gpu("table16", 8e-4),
        on_gpu("__sinf+table16:0", 2.5e-3), on_gpu("table16:0,phases=wgmma", 2.5e-3),
        on_gpu("__sinf+table16+poly16:7", 8e-3), on_gpu("blend16,phases=wgmma,sums=wgmma", 2.5e-3),
        on_gpu("sfu32", 6e-5), on_gpu("sfu24", 1.2e-4), on_gpu("table32", 6e-5),
        on_gpu("table32,phases=dmma", 2e-5), on_gpu("blend32", 4e-6),
        on_gpu("table64,phases=compensated", 2e-6)));

TEST(GpuMriqFactoredProduct, TakesAFirstKOfAnySize) {
  SKIP_WITHOUT_GPU();
  Input input = synthesize({.samples = 640, .voxels = 5003, .weight_decades = 0});
  // Each four samples have one size, down through the subnormal numbers to 0.
  for (int i = 0; i < input.samples(); ++i) input.kx[i] = std::ldexp(input.kx[i], -i / 4);
  const Problem problem(input, Device::cuda);
  const auto runner = make_runner(parse_method("mix:11,schedule=resident"), problem);
  ASSERT_TRUE(has_factored_product(runner->method(), runner->method().roles[1]));
  // That is about a three-hundredth of one sample's weight.
  EXPECT_LE(assess(runner->compute(), full_reference(problem)).max_abs_error,
            5e-6 * total_weight(input));
}

TEST(GpuMriqHalfTables, HoldTheirWholePhaseRange) {
  SKIP_WITHOUT_GPU();
  // The largest k of an axis sets its scale: just above a power of two is worst for a large x.
  constexpr float kTightK = 1.001F;
  for (const auto& [method, turns] : {std::pair{"table16:0", 100.0F}, {"table16", 400.0F}}) {
    Random random(3);
    const auto values = [&](int count, double largest) {
      std::vector<float> drawn(count);
      for (float& value : drawn) value = static_cast<float>(random.uniform(-largest, largest));
      return drawn;
    };
    for (const float other_k : {kTightK, 1.999F}) {
      // One axis with all the phase, or three with a third each.
      const double x = other_k == kTightK ? 0.33 * turns : 0.99 * turns;
      const double yz = other_k == kTightK ? x : 0.001 * turns;
      Input input = synthesize({.samples = 64, .voxels = 50'000, .weight_decades = 0});
      input.kx = values(64, kTightK), input.ky = values(64, other_k),
      input.kz = values(64, other_k);
      input.kx[0] = kTightK, input.ky[0] = other_k, input.kz[0] = other_k;
      input.x = values(50'000, x), input.y = values(50'000, yz), input.z = values(50'000, yz);
      const Problem problem(input, Device::cuda);
      if (!can_run(parse_method(method), {1, 1}, problem.target()))
        GTEST_SKIP() << "this GPU lacks " << method;
      // A single phase out of range would be off by about 1.
      EXPECT_LE(
          assess(choose_runner(method, problem)->compute(), full_reference(problem)).max_abs_error,
          0.05);
    }
  }
}

TEST(MriqBest, MeetsTheBudgetOnHardInputs) {
  const Device device = choose_device("auto");
  const long long voxels = device == Device::cuda ? 200'000 : 500;
  for (const double turns : {36.0, 900.0, 1e7}) {
    const Problem problem(
        synthesize({.voxels = voxels, .phase_turns = turns, .weight_decades = 12, .origin = false}),
        device);
    const Reference reference = full_reference(problem);
    EXPECT_TRUE(assess(choose_runner("best", problem)->compute(), reference).passes_tolerance);
    EXPECT_LE(assess(choose_runner("best", problem, {2e-6})->compute(), reference).rel_l2_error,
              2e-6);
    EXPECT_THROW(choose_runner("best", problem, {1e-10}), CheckFailed);
  }
}

TEST(MriqAccuracy, MillionsOfSamplesAddNoError) {
  const Problem problem(synthesize({.samples = 2'000'003, .voxels = 3, .weight_decades = 0}),
                        choose_device("auto"));
  EXPECT_LE(
      assess(choose_runner("poly:11", problem)->compute(), full_reference(problem)).rel_l2_error,
      1e-6);
}

void expect_parboils_verdicts(Device device, const std::vector<const char*>& passing) {
  for (const std::string name : {"32_32_32", "64_64_64"}) {
    std::filesystem::path path = testing::shared_path("parboil/" + name + "_dataset.bin");
    SKIP_WITHOUT_FILE(path);
    const Problem problem(read_parboil_input(path), device);
    const Reference reference = stored_reference(
        read_parboil_output(path.replace_extension(".out")), problem.extent().voxels);
    const auto passes = [&](const char* method) {
      return assess(choose_runner(method, problem)->compute(), reference).passes_tolerance;
    };
    EXPECT_FALSE(passes("poly:3")) << name;
    for (const char* method : passing) EXPECT_TRUE(passes(method)) << method << " on " << name;
  }
}

TEST(MriqOnParboilsFiles, Cpu) { expect_parboils_verdicts(Device::cpu, {"poly:7"}); }

TEST(MriqOnParboilsFiles, Gpu) {
  SKIP_WITHOUT_GPU();
  expect_parboils_verdicts(Device::cuda, {"sinf", "__sinf", "poly:7", "mix:7", "mix:9", "best"});
}

TEST(GpuMriqTuner, ReturnsEachMethodWithItsVerdict) {
  SKIP_WITHOUT_GPU();
  const Problem problem(synthesize({.voxels = 20'000}), Device::cuda);
  const TuneResult result =
      tune(problem, {.methods = {parse_method("__sinf"), parse_method("poly:3")}, .seconds = 3});
  ASSERT_EQ(result.winners.size(), 2);
  EXPECT_GT(result.trials, 2);
  for (const Trial& trial : result.winners) {
    EXPECT_EQ(trial.meets_budget, method_name(trial.method) == "__sinf");
  }
}

}  // namespace
}  // namespace polytrig::apps::mriq
