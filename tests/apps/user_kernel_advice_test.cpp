// From the text of a user's file to a choice for each call. The speeds here are made up.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "apps/user_kernel/advice.hpp"
#include "apps/user_kernel/flags.hpp"
#include "apps/user_kernel/patch.hpp"
#include "apps/user_kernel/probe.hpp"
#include "kernels/families/family.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::apps::user_kernel {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::vector<std::string> callees_in(std::string_view source, const Aliases& aliases = {}) {
  std::vector<std::string> callees;
  for (const Site& site : find_sites(source, 0, aliases)) {
    if (!site.is_declaration) callees.push_back(site.callee);
  }
  return callees;
}

TEST(CallSites, EveryNamedFunctionIsFoundInBothTypes) {
  for (const kernels::Family& family : kernels::named_families()) {
    for (const bool is_float : {false, true}) {
      const Spelling spelling =
          spelling_named(family.name + (is_float ? "f" : "")).value_or(Spelling{});
      EXPECT_EQ(spelling.function, family.name);
      EXPECT_EQ(spelling.is_float, is_float);
    }
  }
  EXPECT_EQ(spelling_named("sincospif").value_or(Spelling{}).unit, Unit::half_turns);
}

TEST(CallSites, OnlyCallsCount) {
  EXPECT_THAT(callees_in("y = ::sin(x) + cuda::std::cosf (x) + SIN(exp(x));", {{"SIN", "sinf"}}),
              ElementsAre("::sin", "cuda::std::cosf", "SIN", "exp"));
  EXPECT_THAT(callees_in("// sin(x) \\\r\n cos(x)\n/* tan(x) */ puts(\"exp(x)\"); R\"(\")log(x))\";"
                         "out.log(x); p->log(x); T<int>::exp(x); float erf(float x) { return 1; }"
                         "\n#if sin(x)\n#define cos(x) tanf(x)\nreturn atan2(1'000, x);"),
              ElementsAre("tanf", "atan2"));
}

TEST(CallSites, SpacesParenthesesAndTemplateArgumentsHideNoCall) {
  const std::string source =
      "// a\r#define F ::cos(x)\rreturn(sinf)(x) + std :: log(x) + thrust::polar<T, a::b<T>>(r, x)"
      " + f(tan)(x) + (exp < 2) + (arg < n && m > (x));";
  EXPECT_THAT(callees_in(source), ElementsAre("::cos", "sinf", "std::log", "thrust::polar"));
  Survey survey{.source = {.files = {{.text = source}}}};
  Replacements replacements;
  for (const Site& site : find_sites(source, 0, {})) {
    replacements[survey.calls.size()].function = "sincos";
    survey.calls.push_back({.site = site, .function = "sincos", .type = Type::f32});
  }
  EXPECT_THAT(rewrite(survey, "k(int)", replacements).files[0].text,
              HasSubstr("F k_cos_2(x)\rreturn k_sin_3(x) + k_log_3(x) + k_polar_3(r, x)"));
}

TEST(ProjectFlags, KeepWhatShapesDeviceCode) {
  Description description;
  add_flags(description,
            shell_words("-O3 -arch=sm_80 -use_fast_math -fmad true --fmad=false -std=c++20 "
                        "-Xcompiler -fPIC -DA=1 -D 'B=f(1, 2)' -UA -Xptxas -O2 "
                        "'-DC,D=1\\,2' --keep-dir kept -src-in-ptx"),
            ".");
  EXPECT_THAT(description.flags,
              ElementsAre("--use_fast_math", "--fmad=false", "--ptxas-options=-O2"));
  EXPECT_THAT(description.defines, ElementsAre("B=f(1, 2)", "C", "D=1,2"));
  EXPECT_EQ(description.dialect, "c++20");

  EXPECT_REFUSED(add_flags(description, {"--use_fast_maht"}, "."), "'--use_fast_math'");
  EXPECT_REFUSED(add_flags(description, {"--fmad=$(true)"}, "."), "is no value for --fmad");
  EXPECT_REFUSED(add_flags(description, {"-I"}, "."), "needs a value");
  EXPECT_REFUSED(shell_words("-D'A"), "a quote is not closed");
}

/// A kernel whose time and error are sums over its calls. A call as written takes 1.
class MadeUpKernel {
 public:
  struct Option {
    std::string name;
    double time, error;
    int complexity = 3;
  };

  MadeUpKernel(double other_time, const std::vector<std::vector<Option>>& calls)
      : other_time_(other_time), calls_(calls), groups_(calls.size()) {
    for (std::size_t g = 0; g < calls.size(); ++g) {
      for (const Option& option : calls[g]) {
        groups_[g].candidates.push_back({{option.name}, option.complexity, {option.name}});
      }
    }
  }

  [[nodiscard]] Standing standing(const Assignment& assignment) const {
    double time = other_time_;
    double error = 1e-8;
    for (std::size_t g = 0; g < calls_.size(); ++g) {
      const Option option = assignment[g] == nullptr
                                ? Option{"", 1, 0}
                                : calls_[g][assignment[g] - groups_[g].candidates.data()];
      time += option.time;
      error += option.error;
    }
    return {(other_time_ + static_cast<double>(calls_.size())) / time, error};
  }

  [[nodiscard]] SearchOutcome search(double budget, double seconds = 1000) const {
    const Measure measure = [&](const std::vector<Assignment>& assignments) {
      std::vector<Standing> standings(assignments.size());
      std::ranges::transform(assignments, standings.begin(),
                             [&](const Assignment& assignment) { return standing(assignment); });
      return standings;
    };
    return search_assignment(groups_, budget, seconds, measure, ignore_progress);
  }

  [[nodiscard]] std::vector<std::string> advice(double budget) const {
    std::vector<std::string> names;
    for (const Candidate* candidate : search(budget).assignment) {
      names.push_back(candidate != nullptr ? candidate->replacement.method : "as it is");
    }
    return names;
  }

 private:
  double other_time_;
  std::vector<std::vector<Option>> calls_;
  std::vector<CallGroup> groups_;
};

TEST(CallSearch, EachCallGetsItsOwnAccuracy) {
  const MadeUpKernel kernel(1, {{{"coarse", 0.2, 1e-2}, {"fine", 0.5, 1e-6}},
                                {{"coarse", 0.2, 1e-5}, {"fine", 0.5, 1e-7}}});
  EXPECT_THAT(kernel.advice(1e-4), ElementsAre("fine", "coarse"));
  EXPECT_THAT(kernel.advice(1e-12), ElementsAre("as it is", "as it is"));
  EXPECT_TRUE(kernel.search(1e-4, -1).ran_out_of_time);
}

TEST(CallSearch, ALooserBudgetIsNeverSlowerThoughACoarserFunctionIs) {
  const std::vector<MadeUpKernel::Option> options = {
      {"1e-3", 0.2, 1e-3}, {"1e-4", 0.6, 1e-4}, {"1e-6", 0.4, 1e-6}};
  const MadeUpKernel kernel(1, {options, options, options});
  double speed = 1;
  for (int step = 0; step < 20; ++step) {
    const double budget = 1e-7 * std::pow(2, step);
    const Standing standing = kernel.standing(kernel.search(budget).assignment);
    EXPECT_LE(standing.error, budget);
    EXPECT_GE(standing.speed, speed);
    speed = standing.speed;
  }
  EXPECT_DOUBLE_EQ(speed, 2.5);
}

TEST(CallSearch, GainsTooSmallToCountAloneAddUp) {
  std::vector<std::vector<MadeUpKernel::Option>> calls(10, {{"fast", 0.5, 1e-7}});
  calls[0][0].error = 1;
  const MadeUpKernel kernel(15, calls);
  EXPECT_GT(kernel.standing(kernel.search(1e-4).assignment).speed, 1.18);
}

TEST(CallSearch, TheSimplestOfEqualsWinsUnlessAnotherIsFarMoreAccurate) {
  const MadeUpKernel::Option intrinsic{"__sinf", 0.3, 1e-4, 1};
  EXPECT_THAT(MadeUpKernel(1, {{{"mix", 0.29, 5e-5}, intrinsic}}).advice(1), ElementsAre("__sinf"));
  EXPECT_THAT(MadeUpKernel(1, {{{"poly", 0.31, 0}, intrinsic}}).advice(1), ElementsAre("poly"));
}

Call seen_call(const std::string& function, Type type, double lo, double hi) {
  return {.function = function, .type = type, .seen = Seen{1000, lo, hi}};
}

/// In place of a search, it names the library's function.
GeneratedHeader forwarding_header(const GenerateRequest& request) {
  const std::string library = library_name(request.function, request.unit, request.type);
  GeneratedHeader generated{"static __device__ " +
                            converting_function(request.name.value_or(""), request.function,
                                                request.type, request.type, "", library)};
  generated.contract.method = library + request.max_error.value_or("");
  return generated;
}

std::string range_asked_for(const Call& call) {
  std::mutex mutex;
  std::string range;
  call_groups({.calls = {call}}, "k", 1e-4, [&](const GenerateRequest& request) {
    const std::lock_guard lock(mutex);
    range = request.range.value_or("");
    return forwarding_header(request);
  });
  return range;
}

TEST(CallCandidates, ARangeReachesPastWhatWasSeenButKeepsToTheDomain) {
  EXPECT_EQ(range_asked_for(seen_call("sin", Type::f32, 3, 200)), "-210:210");
  EXPECT_EQ(range_asked_for(seen_call("exp", Type::f32, -2000, 0)), "-2100:0.05");
  EXPECT_EQ(range_asked_for(seen_call("acos", Type::f32, -0.99, 1)), "-1:1");
  EXPECT_EQ(range_asked_for(seen_call("log", Type::f32, 1e-3, 20)), "1.2e-38:21");
}

TEST(CallCandidates, ASineAndACosineOfOneAngleAreReplacedTogether) {
  const Survey survey{.calls = {seen_call("sin", Type::f64, 0, 9),
                                seen_call("cos", Type::f64, 0, 9),
                                seen_call("cos", Type::f64, 0, 5)}};
  const auto methods = [&](double budget) {
    const std::vector<CallGroup> groups = call_groups(survey, "k", budget, forwarding_header);
    EXPECT_THAT(groups.at(0).calls, ElementsAre(0, 1));
    std::vector<std::string> names;
    for (const Candidate& candidate : groups[0].candidates) {
      names.push_back(candidate.replacement.method);
    }
    return names;
  };
  EXPECT_THAT(methods(1e-4), Contains("f64 reduction, f32 __sincosf"));
  EXPECT_THAT(methods(1e-12), ElementsAre("within 1e-12"));
}

TEST(CallCandidates, ACallThatAnotherKernelSharesIsAlwaysGuarded) {
  Survey survey{.calls = {seen_call("sin", Type::f32, 0, 9)}};
  survey.calls[0].shared_with = "other";
  const std::vector<CallGroup> groups = call_groups(survey, "k", 1e-4, forwarding_header);
  ASSERT_FALSE(groups.at(0).candidates.empty());
  for (const Candidate& candidate : groups[0].candidates) {
    EXPECT_TRUE(candidate.replacement.is_guarded && candidate.replacement.range);
  }
}

TEST(CallFaults, ASuspectTakesTheCoarserCandidatesOfItsCallWithIt) {
  const auto groups = call_groups(
      {.calls = {seen_call("log", Type::f32, 1, 9), seen_call("atan", Type::f32, 0, 9)}}, "k", 1e-4,
      forwarding_header);
  const Replacement& fine = groups[1].candidates.at(0).replacement;
  const Replacement& coarse = groups[0].candidates.at(3).replacement;
  ASSERT_EQ(coarse.method, "within 1e-4");
  Alibis alibis;
  alibis.add({{1, fine}});
  const auto left = without_suspects(groups, alibis.suspects_in({{0, coarse}, {1, fine}}));
  std::vector<std::string> methods;
  for (const Candidate& candidate : left[0].candidates)
    methods.push_back(candidate.replacement.method);
  EXPECT_THAT(methods, ElementsAre("__logf", "within 1e-6", "within 1e-5"));
  EXPECT_EQ(left[1].candidates.size(), groups[1].candidates.size());

  alibis.add({{0, coarse}});
  EXPECT_EQ(alibis.suspects_in({{0, coarse}, {1, fine}}).size(), 2);
}

TEST(CallRanges, TheFasterVersionForEveryArgumentIsAdvisedOrOffered) {
  const auto groups =
      call_groups({.calls = {seen_call("atan", Type::f32, 0, 9)}}, "k", 1e-4, forwarding_header);
  const Candidate& candidate = groups.at(0).candidates.at(0);
  const Replacement unlimited = for_any_range(candidate, [](const GenerateRequest& request) {
                                  EXPECT_FALSE(request.range);
                                  return forwarding_header(request);
                                }).value_or(Replacement{});
  const auto weighed = [&](double guarded_speed, Standing without_limit) {
    Advice advice{{{0, candidate.replacement}}};
    weigh_range_limits(advice, {{0, unlimited}}, 1e-4, [&](const std::vector<Replacements>&) {
      return std::vector<Standing>{{3, 1e-6}, {guarded_speed, 1e-6}, without_limit};
    });
    return std::pair(advice.replacements.at(0), advice.any_range_cost.value_or(0));
  };
  EXPECT_FALSE(weighed(1, {3, 1e-6}).first.range);
  EXPECT_TRUE(weighed(3, {2, 1e-6}).first.is_guarded);
  EXPECT_EQ(weighed(1, {2, 1e-6}).first.any_range_callee, "fast_k_0_any_range");
  EXPECT_EQ(weighed(1, {2, 1e-6}).second, 1.5);
  EXPECT_EQ(weighed(1, {3, 1e-2}).second, 3);
}

TEST(CallReference, WidensASineButNotTheFrequencyThatItsAngleComesFrom) {
  const std::string source = "sinf(t * exp2f(x))";
  Survey survey{.source = {.files = {{.text = source}}}};
  for (const Site& site : find_sites(source, 0, {})) {
    survey.calls.push_back({.site = site, .function = site.spelling.function, .type = Type::f32});
  }
  const std::string header = with_probes(survey, "k").header;
  EXPECT_THAT(header, HasSubstr("return sin((double)x);"));
  EXPECT_THAT(header, HasSubstr("return exp2f((float)x);"));
}

TEST(CallPatch, ChangesOnlyTheMeasuredCallsAndCompiles) {
  if (!run_process({"nvcc", "--version"})) GTEST_SKIP() << "nvcc is not on PATH";
  const TemporaryFolder folder;
  const std::string bystander = "__global__ void bystander(float* x) { x[0] = sinf(x[0]); }\r\n";
  write_file(folder.path() / "my terms.cuh",
             "#define ANGLE(x) atan2(x, x + 2)\n"
             "template <class T> __host__ __device__ T term(T x) { return ANGLE(x); }");
  write_file(
      folder.path() / "k.cu",
      "\xEF\xBB\xBF#include \"my terms.cuh\"\r\n"
      "__global__ void k(float* x, double* y) {\r\n"
      "  sincospi(y[0], y + 1, y + 2);\r\n"
      "  x[0] = sinf(x[1]) + term(x[2]) + term(y[3]) + powf(x[3], x[4]) + atan(int(*x));\r\n}\r\n" +
          bystander + "double on_host() { return ANGLE(1) + ANGLE(1.0L); }");
  const Description description{.file = folder.path() / "k.cu", .kernel = "k"};
  Survey survey = survey_kernel(description);
  for (Call& call : survey.calls) call.seen = Seen{1000, -2, 2};
  Replacements replacements;
  for (const CallGroup& group : call_groups(survey, "k", 1e-4, forwarding_header)) {
    const Candidate& candidate = group.candidates.at(1);
    Replacement& replacement = replacements[group.calls.at(0)] = candidate.replacement;
    if (const auto unlimited = for_any_range(candidate, forwarding_header)) {
      replacement.any_range_callee = unlimited->callee;
      replacement.definitions += unlimited->definitions;
    }
  }
  EXPECT_EQ(replacements.size(), 5);

  const Patch patch = make_patch(survey, "k", rewrite(survey, "k", replacements));
  write_file(folder.path() / "advice.patch", patch.text);
  const auto applied =
      run_process({"patch", "-p1", "-d", patch.folder, "-i", folder.path() / "advice.patch"});
  ASSERT_TRUE(applied && applied->succeeded);
  const std::string patched = read_file(description.file);
  EXPECT_THAT(patched, HasSubstr("= k_sin_4(x[1]) + term(x[2]) + term(y[3]) + powf("));
  EXPECT_THAT(patched, HasSubstr(bystander));
  EXPECT_THAT(read_file(folder.path() / "my terms.cuh"), Not(HasSubstr(" atan2(")));

  // The project's own build may be older and stricter than polytrig's.
  const auto built = run_process({"nvcc", "-std=c++11", "-Werror=all-warnings", "-ptx", "-o",
                                  folder.path() / "k.ptx", description.file});
  EXPECT_TRUE(built && built->succeeded) << built.value_or(ProcessResult{}).output;

  const auto ptx_with = [&](const std::string& define) {
    const Description switched{.file = description.file, .kernel = "k", .defines = {define}};
    return compile_to_ptx(switched, "", architecture_to_compile_for(switched), {}).ptx;
  };
  EXPECT_THAT(ptx_with("POLYTRIG_TRAP_OUT_OF_RANGE"), HasSubstr("trap;"));
  EXPECT_THAT(ptx_with("POLYTRIG_ANY_RANGE"), Not(HasSubstr("trap;")));
}

}  // namespace
}  // namespace polytrig::apps::user_kernel
