// The runner's judgements, on invented measurements.
#include <gmock/gmock.h>

#include "experiments/batch.hpp"
#include "experiments/compare.hpp"
#include "experiments/workloads/mriq_point.hpp"
#include "experiments/workloads/recommend.hpp"

namespace polytrig::experiments {
namespace {

using ::testing::HasSubstr;

runtime::Summary steady(double ms, int samples = 25) {
  return {ms, 0.999 * ms, 1.001 * ms, samples};
}

TEST(Judge, NeedsBothAGapBetweenQuartilesAndAThreshold) {
  EXPECT_EQ(judge(steady(1), steady(0.9)), Verdict::faster);
  EXPECT_EQ(judge(steady(0.9), steady(1)), Verdict::slower);
  EXPECT_EQ(judge(steady(1), steady(0.98)), Verdict::indistinguishable);
  EXPECT_EQ(judge({1, 0.85, 1.2, 25}, steady(0.9)), Verdict::indistinguishable);
}

TEST(Judge, TrustsASingleSampleOnlyWithALargeDifference) {
  EXPECT_EQ(judge(steady(1, 1), steady(0.8)), Verdict::indistinguishable);
  EXPECT_EQ(judge(steady(1, 1), steady(0.5)), Verdict::faster);
}

TEST(Judge, CallsAWideSpreadNoisy) {
  EXPECT_FALSE(is_noisy(steady(1)));
  EXPECT_TRUE(is_noisy({1, 0.96, 1.04, 25}));
}

TEST(Batch, KeepsTheLowestClockAndAnyThrottling) {
  const std::vector<runtime::GpuClocks> readings = {{1980, 2600}, {1400, 2600, true}, {1980, 2600}};
  std::size_t read = 0;
  std::optional<runtime::GpuClocks> lowest;
  const runtime::Stopwatch stopwatch =
      watching_clocks([](const runtime::Contender&, int) { return 30.0; },
                      [&] { return readings.at(read++); }, lowest);
  for (int i = 0; i < 6; ++i) EXPECT_EQ(stopwatch({}, 1), 30);
  EXPECT_EQ(read, 3);
  EXPECT_EQ(lowest.value_or(runtime::GpuClocks{}).sm_mhz, 1400);
  EXPECT_TRUE(lowest.value_or(runtime::GpuClocks{}).throttled);
}

TEST(Batch, TakesAModelsOwnFigures) {
  const auto model = [](double ms, double mj) {
    Entrant entrant;
    entrant.findings.fields["time_ms"] = summary_json(steady(ms), "modelled");
    entrant.findings.fields["energy_mj"] = summary_json(steady(mj), "modelled");
    return entrant;
  };
  std::vector<Entrant> points = {model(1, 3)};
  time_batch(points, {{"base", model(4, 6)}}, {}, Device::cpu);
  const Json& fields = points[0].findings.fields;
  EXPECT_EQ(fields["time_ms"]["how"], "modelled");
  EXPECT_EQ(fields["baselines"]["base"]["speedup"], 4);
  EXPECT_EQ(fields["baselines"]["base"]["energy_ratio"], 0.5);
}

TEST(MriqPoint, SpellsItsAxesAsAMethod) {
  const auto spelled = [](const char* text) {
    Json point = Json::parse(text);
    settle_mriq_method(point);
    return to_string(mriq_method(point).value());
  };
  EXPECT_EQ(spelled(R"({"method": "mix", "degree": 9, "sfu_share": 0.25, "rounding": "rz"})"),
            "mix:9,rounding=rz,shares=0.25/0.75");
  EXPECT_EQ(spelled(R"({"method": "mix:5", "degree": 9, "type": "f16x2"})"), "__sinf+poly16:5");
  EXPECT_EQ(spelled(R"({"method": "table+__sinf", "type": "f16x2", "sfu_share": 0.25})"),
            "table16+__sinf,shares=0.75/0.25");
  EXPECT_EQ(spelled(R"({"method": "sinf,tile=32", "tile": 64, "warps": 8, "reduction": "half"})"),
            "sinf,warps=8,tile=32");
}

Json substitute_record(const char* name, double speedup, double error) {
  Json record;
  record["status"] = "ok";
  record["parameters"]["method"] = name;
  record["details"]["name"] = name;
  record["errors"]["rel_l2"] = error;
  record["header"] = name;
  record["time_ms"] = summary_json(steady(1 / speedup));
  record["baselines"]["original"]["time_ms"] = summary_json(steady(1));
  record["baselines"]["original"]["speedup"] = speedup;
  return record;
}

TEST(Recommend, TakesTheMostAccurateOfTheFastestWithinTheBudget) {
  const std::vector<Json> records = {
      substitute_record("coarse", 4, 1e-2), substitute_record("fast", 3, 1e-4),
      substitute_record("as fast", 2.97, 1e-6), substitute_record("fine", 2, 1e-7)};
  EXPECT_EQ(recommend(records, 1, "h.cuh").record, records.data());
  EXPECT_EQ(recommend(records, 1e-3, "h.cuh").record, &records[2]);
  EXPECT_THAT(recommend(records, 1e-7, "h.cuh").text, HasSubstr("fine is 2.00 times as fast"));

  const Recommendation none = recommend(records, 1e-9, "h.cuh");
  EXPECT_EQ(none.record, nullptr);
  EXPECT_THAT(none.text, HasSubstr("No faster method stays within"));
}

TEST(Recommend, SaysWhenNothingPaysAndWhetherMemoryIsWhy) {
  std::vector<Json> records = {substitute_record("poly:7", 1.01, 0)};
  records[0]["details"]["copy_ms"] = 0.1;
  EXPECT_EQ(recommend(records, 1, "h.cuh").record, nullptr);
  EXPECT_THAT(recommend(records, 1, "h.cuh").text, HasSubstr("no method is measurably faster"));
  records[0]["details"]["copy_ms"] = 0.9;
  EXPECT_THAT(recommend(records, 1, "h.cuh").text, HasSubstr("bound by memory: nothing pays"));
}

TEST(Recommend, TheFlagAloneAlwaysCompetes) {
  std::vector<Json> records = {substitute_record("poly:7", 1.12, 1e-7)};
  records[0]["details"]["baseline_rel_l2"] = {{"original", 1e-7}, {"fast_math", 1e-5}};
  records[0]["baselines"]["fast_math"]["time_ms"] = summary_json(steady(1 / 4.4));
  EXPECT_THAT(recommend(records, 1e-4, "h.cuh").text,
              HasSubstr(": use --use_fast_math.\nThat is 4.40 times as fast"));
  const Recommendation strict = recommend(records, 1e-6, "h.cuh");
  EXPECT_EQ(strict.record, records.data());
  EXPECT_THAT(strict.text, HasSubstr("which misses the budget"));
}

TEST(Recommend, AsFastAsTheProjectsFlagWithFarLessErrorIsAdvice) {
  std::vector<Json> records = {substitute_record("poly:11", 1, 1e-7)};
  records[0]["details"]["baseline_rel_l2"] = {{"original", 1e-3}};
  EXPECT_THAT(
      recommend(records, 1e-2, "h.cuh").text,
      HasSubstr("as fast as the original, with a relative L2 error of 1.0e-07, 10000 times"));
}

TEST(Recommend, AnIntrinsicBeatsAnEqualWithARangeLimit) {
  std::vector<Json> records = {substitute_record("mix:5", 3.02, 1e-5),
                               substitute_record("__sinf", 3, 1e-5)};
  records[0]["details"]["valid_to"] = 269;
  EXPECT_EQ(recommend(records, 1e-4, "h.cuh").record, &records[1]);
}

}  // namespace
}  // namespace polytrig::experiments
