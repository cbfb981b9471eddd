// The forms of the named functions and of expressions, on the interpreter, which takes milliseconds
// where a sweep of every float takes seconds. tests/cli/test_named_gpu.py has those sweeps.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfloat>
#include <sstream>

#include "kernels/families/ratio.hpp"
#include "kernels/program/emit.hpp"
#include "kernels/program/read.hpp"
#include "kernels/proof/prove.hpp"
#include "kernels/search/acceptance.hpp"
#include "kernels/search/degree_scan.hpp"
#include "kernels/search/search.hpp"
#include "kernels/search/stage.hpp"
#include "kernels/verify/samples.hpp"
#include "runtime/inspect/inspect.hpp"
#include "tests/common/devices.hpp"

namespace polytrig::kernels {
namespace {

/// From "FUNCTION OPTION VALUE ...".
Goal goal_from(const std::string& words) {
  std::istringstream stream(words);
  GenerateRequest request;
  stream >> request.function;
  Options options = generate_options(request);
  for (std::string option, value; stream >> option >> value;) set_option(options, option, value);
  return goal_of(request);
}

/// The fastest candidate that keeps the goal on a sample.
Function cheapest(const Goal& goal) {
  const Stage stage = stages_for(goal).at(0);
  const SampleSet sample_set = make_sample_set(stage.setting.subject, goal.demands, 2048);
  std::vector<Candidate> candidates = candidates_for(goal, stage.setting, sample_set).candidates;
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.score.miss > 0 || candidate.score.error > goal.demands.budget.limit;
  });
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    const Cost cost = cost_of(program_of(candidate));
    return std::pair(cycles_in_loop(cost), cost.issue_slots);
  });
  Function function = stage.frame;
  function.fast = program_of(candidates.at(0));
  return function;
}

TEST(NamedForms, KeepTheirBudgetsInFewOperations) {
  const std::vector<std::pair<std::string, int>> rows = {
      {"atan2 max-error 1e-4 target cuda", 19},
      {"atan2 max-ulp 3 target cuda", 29},
      {"asin max-error 1e-4 target cuda", 7},
      {"acos max-error 1e-4 target cuda", 8},
      {"atan max-error 1e-4 target cuda", 10},
      {"erf max-error 1e-4 target cuda", 6},
      {"tan max-rel-error 1e-4 range -100:100 target cuda", 13},
      {"log max-error 1e-4 target cuda", 5},
      {"tanh max-error 1e-4 target cuda", 1},
      {"exp2 max-rel-error 9e-5 range -126:127", 8},
      {"exp2 max-ulp 16384", 15},
      {"atan2 max-error 1e-5", 27},
      {"atan(x) max-error 1e-4 range -100:100", 18},
      {"acos(x) max-error 6.8e-5 range -1:1", 16},
      {"exp(x) max-ulp 2 range -20:0 target cuda", 6},
      {"0.5*x*(1+tanh(sqrt(2/pi)*(x+0.044715*x^3))) max-error 1e-3 range -14:21", 12},
      {"tanh(x) max-error 1e-2 range -4:4", 8},
      {"2^x max-rel-error 8.6e-5 range 0:1 exact 0", 3},
      {"0.5f*x+tanhf(x) max-error 1e-3 range -8:8", 14},
      {"sigmoid(x) max-rel-error 1e-4 range -80:80", 19},
      {"sigmoid(x) max-error 1e-3 range -100:100 target cuda", 5},
      {"sin(x)/x max-error 1e-4 range -50:50", 22},
      {"cbrt(x) max-error 1e-3 range -8:8", 35},
      {"x+log(x) max-error 1e-3 range 1e-42:1", 15},
      {"x*sigmoid(x) max-error 1e-3 range -20:20", 14},
      {"x*tanh(log(1+exp(x))) max-error 1e-3 range -20:20", 24},
      {"x*tanh(log(1+exp(x))) max-error 1e-5 range -100:100", 25},
      {"log(1+exp(x)) max-error 1e-3 range -5:5", 5},
      {"x^(1/2.2) max-error 1e-3 range 0:1", 18}};
  for (const auto& [words, most] : rows) {
    EXPECT_LE(cost_of(cheapest(goal_from(words))).issue_slots, most) << words;
  }
}

TEST(NamedForms, KeepARelativeBudgetWhereTheExpressionCancels) {
  const std::vector<std::pair<std::string, int>> rows = {
      {"exp(x)-1 range -100:80", 20},
      {"log(1+x) range -0.99:1e30", 22},
      {"sinh(x) range -80:80", 28},
      {"asinh(x) range -1e6:1e6", 30},
      {"atanh(x) range -0.99:0.99", 30},
      {"log(1+exp(x)) range -80:200", 26},
      {"1-erf(x) range -4:9", 20},
      {"gamma(x) range 4:30", 18},
      {"0.5*x*(1+erf(x/sqrt(2))) range -8:8", 22}};
  for (const auto& [words, most] : rows) {
    EXPECT_LE(cost_of(cheapest(goal_from(words + " max-rel-error 1e-3"))).issue_slots, most)
        << words;
  }
}

TEST(NamedForms, AreNotPrunedWhenTheSearchTriesAgain) {
  const Goal goal = goal_from("log max-ulp 4 target cuda");
  const Setting setting = stages_for(goal).at(0).setting;
  const SampleSet sample_set = make_sample_set(setting.subject, goal.demands, 256);
  for (const bool may_prune : {true, false}) {
    const DegreeScan scan = candidates_for(goal, setting, sample_set, may_prune);
    const bool has_polynomial = std::ranges::any_of(scan.candidates, [](const Candidate& one) {
      return !one.polynomials.empty() && penalised(one.score) <= 4;
    });
    EXPECT_EQ(scan.is_pruned, may_prune);
    EXPECT_EQ(has_polynomial, !may_prune);
  }
}

TEST(NamedForms, ClampADoubleWhoseBoundOnlyASampleWouldShow) {
  const Function function = cheapest(goal_from("erf max-error 1e-3 range 1:6 type f64"));
  EXPECT_THAT(definition_source(function, "f"), testing::HasSubstr("bounded"));
}

TEST(NamedForms, HaveTheLibrarysSpecialValues) {
  const std::vector<std::pair<std::string, double (*)(double)>> functions = {
      {"atan", std::atan}, {"asin", std::asin}, {"acos", std::acos},
      {"exp", std::exp},   {"exp2", std::exp2}, {"log", std::log},
      {"log2", std::log2}, {"tanh", std::tanh}, {"erf", std::erf}};
  const std::vector<double> inputs = {0.0, -0.0, 1,    -1,    2,        -2,        1e-40,
                                      200, -200, 3e38, -3e38, INFINITY, -INFINITY, NAN};
  for (const auto& [name, library] : functions) {
    for (const Type type : {Type::f32, Type::f64}) {
      for (const std::string target : {"portable", "cuda"}) {
        const std::string words =
            fmt::format("{} max-rel-error 1e-5 target {} type {}", name, target, spelling_of(type));
        const Program program = cheapest(goal_from(words)).fast.value_or(Program{});
        for (const double input : inputs) {
          const double x = round_to(input, type), expected = round_to(library(x), type);
          const double result = interpret(program, std::array{x})[0][0];
          const bool is_special = x == 0 || !std::isfinite(x) || !std::isfinite(expected);
          EXPECT_TRUE(is_same_number(result, expected) ||
                      ((!is_special || (name == "acos" && x == 0)) &&
                       std::abs(result - expected) <= 1.1e-5 * std::max(std::abs(expected), 1e-38)))
              << words << " at " << x << " gives " << result;
        }
      }
    }
  }
}

TEST(NamedForms, Atan2TakesEveryKindOfPair) {
  for (const std::string options : {"", " target cuda", " target cuda type f64"}) {
    for (const std::string budget : {"1e-4", "3e-7"}) {
      const Goal goal = goal_from(fmt::format("atan2 max-rel-error {}{}", budget, options));
      const Type type = goal.subject.type;
      const Program program = cheapest(goal).fast.value_or(Program{});
      const double least = value_at(1, type), most = largest_finite(type);
      std::vector<double> values = {0, least,    7 * least, 1e-20,    1,
                                    3, most / 3, most,      INFINITY, NAN};
      for (const double value : std::vector(values)) values.push_back(-value);
      for (const double y : values) {
        for (const double x : values) {
          const double a = round_to(y, type), b = round_to(x, type), expected = std::atan2(a, b);
          const double result = interpret_rows(program, {{a}, {b}})[0][0];
          const bool is_special = !std::isfinite(a) || !std::isfinite(b) || a == 0 || b == 0;
          EXPECT_TRUE(is_special ? is_same_number(result, round_to(expected, type))
                                 : std::abs(result - expected) <=
                                       goal.demands.budget.limit * std::abs(expected) + least)
              << budget << options << " at " << y << ", " << x << " gives " << result;
        }
      }
    }
  }
}

TEST(NamedForms, Atan2MayNotUseAnArgumentAgain) {
  const Function function = cheapest(goal_from("atan2 max-error 1e-4"));
  Program program = function.fast.value_or(Program{});
  ASSERT_TRUE(checked_program(program, function.subject));
  const auto fma = std::ranges::find(program.steps, Operation::fma, &Step::operation);
  fma->operands[2] = {.step = 1};
  EXPECT_FALSE(checked_program(program, function.subject));
}

TEST(NamedForms, CompiledTextGivesTheInterpretersBits) {
  for (const std::string words :
       {"exp max-rel-error 1e-3", "log max-error 1e-3", "asin max-rel-error 1e-3",
        "exp max-rel-error 1e-3 type f64", "log max-error 1e-3 type f64"}) {
    const Function function = cheapest(goal_from(words));
    const Program program = function.fast.value_or(Program{});
    const std::string text = definition_source(function, "f");
    const std::vector<double> inputs = random_inputs(function.subject, 4096, 0);
    const Results results = interpret(program, inputs);
    EXPECT_EQ(CompiledFunction({text, "f", function.subject}, Device::cpu).evaluate(inputs),
              results);
    EXPECT_EQ(interpret(read_program(text, "f", program.type).value_or(Program{}), inputs),
              results);
  }
}

TEST(NamedForms, CompileForAGpu) {
  SKIP_WITHOUT_NVRTC();
  for (const std::string words : {"atan2 max-error 1e-4", "asin max-error 1e-9 type f64"}) {
    const Function function = cheapest(goal_from(words + " target cuda"));
    const FunctionText text{definition_source(function, "f"), "f", function.subject, true};
    for (const int architecture : {75, 90}) {
      EXPECT_FALSE(
          runtime::compile_cuda(harness_source(text, Device::cuda), architecture).cubin.empty());
    }
  }
}

TEST(NamedForms, LetTheCompilerTakeInvariantsOutOfALoop) {
  SKIP_WITHOUT_NVRTC();
  const Function function = cheapest(goal_from("acos max-error 1e-4 target cuda"));
  const std::string kernel = R"(
    extern "C" __global__ void kernel(float* a, float b, float c, int n) {
      float sum = 0;
      #pragma unroll 1
      for (int i = 0; i < n; ++i) sum += a[i] * f(b / c) + f(c / (b + threadIdx.x));
      a[threadIdx.x] = sum;
    })";
  const std::string ptx =
      runtime::inspect({{"loop.cu", definition_source(function, "f") + kernel}, "kernel", {32}}, 90)
          .ptx;
  const std::size_t first_load = ptx.find("ld.global");
  ASSERT_NE(first_load, std::string::npos);
  EXPECT_LT(ptx.rfind("sqrt.approx"), first_load);
  EXPECT_LT(ptx.rfind("div.rn"), first_load);
}

TEST(NamedForms, AreProvedCloseAboveTheirSweeps) {
  for (const std::string words : {"log max-ulp 2 range 1.25:3", "exp max-ulp 2 range -104:-80",
                                  "asin max-ulp 3 range 0.5:1", "atan2 max-ulp 3 range 1:2"}) {
    Goal goal = goal_from(words);
    const Function function = cheapest(goal);
    const double swept =
        check_function(function, "f", Device::cpu, {}, ignore_progress, std::nullopt).ulp.error;
    const double proved =
        prove_error(function.fast.value_or(Program{}), goal.subject, {ErrorMetric::ulp}, 0.05)
            .bound;
    EXPECT_GE(proved, swept) << words;
    EXPECT_LE(proved, 1.5 * swept) << words;
  }
}

}  // namespace
}  // namespace polytrig::kernels
