#include <gmock/gmock.h>

#include <numbers>

#include "apps/calls/compare.hpp"
#include "apps/calls/kernel_source.hpp"
#include "apps/calls/library.hpp"
#include "support/parallel.hpp"
#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::apps::calls {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::string> labels_of(const std::vector<Callee>& callees) {
  std::vector<std::string> labels(callees.size());
  std::ranges::transform(callees, labels.begin(), &Callee::label);
  return labels;
}

/// A sine that is computed by this statement.
Callee sine_by(const std::string& call, const std::string& definitions = "") {
  return {.label = "suspect", .definitions = definitions, .call = call};
}

TEST(CallArrays, HoldTheBitsOfEachType) {
  EXPECT_THAT(encode(std::vector{1.0, -0x1p-24}, Type::f16x2), ElementsAre(0, 0x3c, 1, 0x80));
  EXPECT_THAT(encode(std::vector{-2.0}, Type::f32), ElementsAre(0, 0, 0, 0xc0));
  const std::vector values = {0.0, -0.375, 65504.0};
  for (const Type type : {Type::f16x2, Type::f32, Type::f64}) {
    EXPECT_EQ(decode(encode(values, type), type), values);
    EXPECT_TRUE(std::isnan(decode(Array::poisoned(8, Device::cpu).bytes(), type)[0]));
  }
}

TEST(Callees, RefuseWhatIsMisspelt) {
  EXPECT_EQ(load_callee(" __SINF ").label, "__sinf");
  EXPECT_REFUSED(load_callee("sinff"), "the nearest of those is 'sinf'");
  EXPECT_REFUSED(load_callee("sin,max-ulps=2"), "the nearest is 'max-ulp'");
  EXPECT_REFUSED(load_callee("sin,degree=7,degree=9"), "set twice");
  EXPECT_REFUSED(load_callee("sin,degree=7.5"), "whole number");
  EXPECT_REFUSED(load_callee("absent.h"), "absent.h");
  EXPECT_REFUSED(load_callee("fast.h,range=0:1"), "a header is timed as it is");
}

TEST(Callees, MeetTheRivalsThatCanRun) {
  const std::vector sine = {load_callee("sinpif")};
  EXPECT_THAT(labels_of(with_rivals(sine, {-1, 1}, Device::cuda)),
              ElementsAre("sinf", "__sinf", "sinpif", "h2sin"));
  EXPECT_THAT(labels_of(with_rivals(sine, {-1e5, 1e5}, Device::cuda)),
              ElementsAre("sinf", "__sinf", "sinpif"));
  EXPECT_THAT(labels_of(with_rivals({load_callee("divide")}, {1, 2}, Device::cpu)),
              ElementsAre("divide"));
}

TEST(CallProblems, KeepToTheDomain) {
  const Interval range = common_range(std::vector{load_callee("sinf"), load_callee("logf")});
  EXPECT_EQ(range.lo, 0);
  EXPECT_EQ(range.hi, std::numbers::pi);
  const CallInputs negative(Mode::throughput, {-1, 1}, Device::cpu);
  EXPECT_REFUSED(Runner(load_callee("logf"), negative, {}), "leaves the domain of logf");
  EXPECT_REFUSED(Runner(load_callee("__sinf"), negative, {}), "GPU");
}

TEST(CallProblems, NoChainLeavesTheRange) {
  for (const Mode mode : {Mode::throughput, Mode::latency}) {
    for (const Type type : {Type::f16x2, Type::f32}) {
      for (const double hi : {1000.5, 1070.0, 9000.0}) {
        const CallInputs problem(mode, {1000, hi}, Device::cpu);
        double x = std::ranges::max(problem.pattern(type));
        const double step = problem.step(type);
        for (int i = 0; i < problem.chain_length(); ++i) x = kernels::round_to(x + step, type);
        EXPECT_LE(x, hi);
      }
    }
  }
}

TEST(CallShapes, AChoiceFixesOnlyWhatItNames) {
  const std::vector<LoopShape> shapes =
      candidate_shapes(Mode::throughput, Device::cuda, {.chains = 3});
  EXPECT_GT(shapes.size(), 1);
  for (const LoopShape& shape : shapes) EXPECT_EQ(shape.chains, 3);
  EXPECT_THAT(candidate_shapes(Mode::latency, Device::cuda, {8, 2, 64}),
              ElementsAre(LoopShape{1, 2, 1}));
  EXPECT_REFUSED(candidate_shapes(Mode::memory, Device::cuda, {.threads = 2048}), "1 to 1024");
}

TEST(CallRunners, MeasureTheErrorInEveryMode) {
  for (const Mode mode : {Mode::throughput, Mode::latency, Mode::memory}) {
    const CallInputs problem(mode, {0, 0.5}, Device::cpu);
    const Runner runner(sine_by("y[0] = x"), problem, {mode == Mode::throughput ? 3 : 1, 3, 1});
    EXPECT_NEAR(runner.check().max_abs_error, 0.5 - std::sin(0.5), 1e-4);
  }
}

TEST(CallRunners, CountTheCallsThatAreMade) {
  for (const Mode mode : {Mode::throughput, Mode::memory}) {
    const CallInputs problem(mode, {0, 1}, Device::cpu);
    long long made = 0;
    const std::string counter = std::to_string(reinterpret_cast<std::uintptr_t>(&made));
    const Runner runner(sine_by("y[0] = x; ++*(long long*)" + counter), problem,
                        {mode == Mode::memory ? 1 : 7, 3, 1});
    runner.contender().run();
    EXPECT_EQ(made, runner.calls());
  }
}

TEST(CallRunners, FailOnWrongResults) {
  const CallInputs problem(Mode::throughput, {0, 0.5}, Device::cpu);
  const auto fails = [&](const Callee& callee, const char* reason) {
    const Runner runner(callee, problem, {3, 3, 1});
    EXPECT_THAT([&] { (void)runner.check(); }, ThrowsMessage<CheckFailed>(HasSubstr(reason)));
  };
  Callee boastful = sine_by("y[0] = x");
  boastful.promise.limit = 0.02;
  fails(boastful, "promises 0.02");
  fails(sine_by("y[0] = x > 0.499f ? NAN : x"), "not finite");
  fails(sine_by("y[0] = x + 1e-6f * (++count % 1001)", "static int count;"), "other results");
}

TEST(CallSources, ThePreciseBaselineIsNotTheIntrinsic) {
  SKIP_WITHOUT_NVRTC();
  Callee sine = load_callee("sinf");
  const auto ptx = [&] {
    return runtime::compile_cuda(kernel_source(sine, Mode::throughput, {}, Device::cuda), 90).ptx;
  };
  EXPECT_THAT(ptx(), ::testing::Not(HasSubstr("sin.approx")));
  sine.compiler_options = {"--use_fast_math"};
  EXPECT_THAT(ptx(), HasSubstr("sin.approx"));
}

TEST(GpuCalls, EveryLibraryFunctionIsNearItsExactValue) {
  SKIP_WITHOUT_GPU();
  for (const Mode mode : {Mode::throughput, Mode::latency, Mode::memory}) {
    const CallInputs problem(mode, {0.25, 1.25}, Device::cuda);
    const CallInputs below_one(mode, {0.25, 0.75}, Device::cuda);
    const CallInputs above_one(mode, {1.25, 1.75}, Device::cuda);
    parallel_for(library().size(), [&](std::size_t i) {
      const Callee& callee = library()[i];
      const CallInputs& narrow = callee.subject.hi == 1 ? below_one : above_one;
      const Errors errors = Runner(callee, takes_range(callee, problem.range()) ? problem : narrow,
                                   candidate_shapes(mode, Device::cuda)[0])
                                .check();
      // CUDA documents at most 4 ULP for the precise functions, and 5 for erfc.
      if (callee.label.starts_with("__")) {
        EXPECT_LT(errors.max_abs_error, 1e-5) << callee.label;
      } else {
        EXPECT_LE(errors.max_ulp_error, callee.label == "erfc" ? 5 : 4) << callee.label;
      }
    });
  }
}

}  // namespace
}  // namespace polytrig::apps::calls
