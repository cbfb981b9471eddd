// The measuring logic, on invented clocks and counters.
#include <gmock/gmock.h>

#include <cmath>

#include "runtime/measure/energy.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::runtime {
namespace {

/// Contenders that advance a pretend clock and note their turn.
struct PretendMachine {
  double now_ms = 0;
  std::string turns;

  Contender contender(char name, const std::function<double()>& cost_ms) {
    return {[=, this] {
      turns += name;
      now_ms += cost_ms();
    }};
  }

  Stopwatch stopwatch() {
    return [this](const Contender& contender, int count) {
      const double start_ms = now_ms;
      for (int i = 0; i < count; ++i) contender.run();
      return now_ms - start_ms;
    };
  }
};

TEST(Statistics, AnOutlierMovesNeitherMedianNorQuartiles) {
  const Summary summary = summarize({4, 1000, 2, 1, 3});
  EXPECT_EQ(summary.median, 3);
  EXPECT_EQ(summary.spread(), 2);
  EXPECT_EQ(summarize({1, 2}).median, 1.5);
}

TEST(Timing, DiscardsTheWarmUpAndAlternatesTheOrder) {
  PretendMachine machine;
  const auto slow_while_cold = [&] { return machine.now_ms < 40 ? 10.0 : 2.0; };
  const auto times = time_contenders(
      {machine.contender('a', slow_while_cold), machine.contender('b', [] { return 3.0; })},
      machine.stopwatch(), {.max_rounds = 4});
  EXPECT_EQ(times[0].upper_quartile, 2);
  EXPECT_EQ(times[1].median, 3);
  EXPECT_EQ(times[0].samples, 4);
  EXPECT_THAT(machine.turns, ::testing::EndsWith("abbaabba"));
}

TEST(Timing, ShortRunsAreBatched) {
  PretendMachine machine;
  const auto times = time_contenders({machine.contender('a', [] { return 0.125; })},
                                     machine.stopwatch(), {.max_rounds = 3, .warm_up_ms = 0});
  EXPECT_EQ(times[0].median, 0.125);
  EXPECT_EQ(machine.turns.size(), 2 + 3 * 8);
}

TEST(Timing, ARunLongerThanTheLimitIsMadeOnce) {
  PretendMachine machine;
  const auto times =
      time_contenders({machine.contender('a', [] { return 9000.0; })}, machine.stopwatch());
  EXPECT_EQ(times[0].median, 9000);
  EXPECT_EQ(machine.turns, "a");
}

TEST(Energy, ACoarseCounterGivesTheTruePower) {
  double seconds = 0.037;
  const auto read = [&] {
    seconds += 0.001;
    const auto ticks = static_cast<std::uint64_t>(seconds / 0.1);
    return CounterReading{seconds, ticks * 35'000};
  };
  EXPECT_NEAR(power_between_ticks_w(read, {.window_seconds = 0.45}).value_or(0), 350, 1);
}

TEST(Energy, ASilentCounterGivesNoReading) {
  double seconds = 0;
  EXPECT_FALSE(power_between_ticks_w([&] { return CounterReading{seconds += 0.01, 7}; }, {}));
}

}  // namespace
}  // namespace polytrig::runtime
