// The modelled sine unit, and the machine model on invented machines.
#include <gtest/gtest.h>

#include <numbers>

#include "kernels/model/calibrate.hpp"
#include "kernels/model/machine_file.hpp"
#include "kernels/sfu/unit.hpp"
#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::kernels {
namespace {

TEST(SineUnit, WideUnitsHaveTheErrorOfTheirPolynomials) {
  // On a segment of width h, the minimax errors are h^2 / 16 and h^3 / 192 where the derivative
  // peaks.
  const double h = std::numbers::pi / 2 / 4;
  EXPECT_NEAR(exhaustive_error(build_unit({4, 1, 24, 20})), h * h / 16, 0.03 * h * h / 16);
  EXPECT_NEAR(exhaustive_error(build_unit({4, 2, 24, 20})), h * h * h / 192,
              0.03 * h * h * h / 192);
  EXPECT_NEAR(exhaustive_error(build_unit({4, 0, 24, 20})), h / 2, 0.03 * h / 2);
}

TEST(SineUnit, EachWidthLimitsTheError) {
  EXPECT_GT(exhaustive_error(build_unit({16, 2, 10, 20})), 0x1p-12);
  EXPECT_GT(exhaustive_error(build_unit({16, 2, 20, 10})), 0x1p-11);
  EXPECT_LT(exhaustive_error(build_unit({16, 2, 20, 20})), 0x1p-16);
}

TEST(SineUnit, TheReportedErrorBoundsItsFloatFunctionTightly) {
  const SineUnit unit = build_unit({8, 1, 11, 10});
  double worst = 0;
  for (int i = -40'000; i <= 40'000; ++i) {
    const float turns = static_cast<float>(i) / 30'011;
    float sine = 0;
    float cosine = 0;
    unit_sincos(unit.datapath, unit.table.data(), turns, &sine, &cosine);
    const double angle = 2 * std::numbers::pi * turns;
    worst = std::max({worst, std::abs(sine - std::sin(angle)), std::abs(cosine - std::cos(angle))});
  }
  EXPECT_LE(worst, exhaustive_error(unit));
  EXPECT_GT(worst, 0.95 * exhaustive_error(unit));
}

TEST(SineUnit, SizesFollowTheStoredWidths) {
  // c0 stays below 1, c1 below pi / 16 < 2^-2, and the place has 10 - 3 bits.
  const SineUnit unit = build_unit({8, 1, 11, 10});
  EXPECT_THAT(unit.widths, ::testing::ElementsAre(11, 9, 0));
  EXPECT_EQ(unit.table_bits(), 8 * 20);
  EXPECT_EQ(unit.multiplier_cells(), 9 * 7);
}

TEST(SineUnit, FaultyDesignsAreRefused) {
  EXPECT_REFUSED(parse_unit_design("64/2"), "SEGMENTS/DEGREE");
  EXPECT_REFUSED(parse_unit_design("48/2/20/20"), "power of two");
  EXPECT_REFUSED(parse_unit_design("64/3/20/20"), "degree must be from 0 to 2");
  EXPECT_REFUSED(parse_unit_design("64/2/20/5"), "datapath bits must be from 6");
}

Machine invented_machine() {
  return {.name = "invented",
          .energy_unit = "pJ",
          .multiprocessors = 10,
          .schedulers = 4,
          .clock_mhz = 1000,
          .tensor_clock_mhz = 800,
          .base_power_w = 20,
          .third_read_clocks = 0.5,
          .register_read_energy = 2,
          .pipes = {{runtime::Pipe::fma, {1, 0.25, 5}},
                    {runtime::Pipe::alu, {1.5, 0.5, 3}},
                    {runtime::Pipe::sfu, {2, 2, 20}},
                    {runtime::Pipe::fp16, {2, 0.75, 4}},
                    {runtime::Pipe::tensor, {4, 1.5, 100}},
                    {runtime::Pipe::memory, {1, 1, 15}}}};
}

TEST(MachineModel, TheBusiestResourceSetsTheTime) {
  Work work{.instructions = {{runtime::Pipe::fma, 6}, {runtime::Pipe::sfu, 2}},
            .register_reads = 10};
  const Prediction prediction = predict(invented_machine(), work);
  EXPECT_EQ(prediction.limit, "sfu");
  EXPECT_DOUBLE_EQ(prediction.time_ps, 4 * 1000.0 / 320);
  EXPECT_DOUBLE_EQ(prediction.energy, 30 + 40 + 20 + 20 * prediction.time_ps);

  work.instructions[runtime::Pipe::fma] = 14;
  work.three_read_instructions = 4;
  EXPECT_EQ(predict(invented_machine(), work).limit, "issue");
  EXPECT_DOUBLE_EQ(predict(invented_machine(), work).clocks, (14 + 4 + 2) / 4.0);
}

TEST(MachineModel, TheRequiredUnitGivesWhatWasAsked) {
  const Work work{.instructions = {{runtime::Pipe::fma, 6}, {runtime::Pipe::sfu, 2}}};
  Machine machine = invented_machine();
  const Prediction before = predict(machine, work);
  const RequiredSfu needed = required_sfu(machine, work, 1.25, 0.98);
  machine.pipes[runtime::Pipe::sfu] = {2, needed.busy_clocks, needed.energy};
  const Prediction after = predict(machine, work);
  EXPECT_DOUBLE_EQ(before.time_ps / after.time_ps, 1.25);
  EXPECT_DOUBLE_EQ(after.energy / after.time_ps / (before.energy / before.time_ps), 0.98);
  EXPECT_DOUBLE_EQ(needed.max_speed_up, 4 / 2.5);
}

TEST(MachineModel, CalibrationRecoversAMachineFromItsMicrobenchmarks) {
  const Machine truth = invented_machine();
  std::vector<Observation> observations;
  for (const Microbenchmark& benchmark : microbenchmarks()) {
    Work work{.instructions = {{runtime::Pipe::fma, benchmark.fmas}},
              .register_reads = 2.0 * benchmark.fmas};
    if (benchmark.operation == "Sleep") work.instructions[runtime::Pipe::control] = 1;
    if (benchmark.operation == "TwoReadFma") work.add({{{runtime::Pipe::fma, 1}}, 2}, 1);
    if (benchmark.operation == "ThreeReadFma") work.add({{{runtime::Pipe::fma, 1}}, 3, 1}, 1);
    for (const auto& [pipe, operation] : pipe_operations()) {
      if (benchmark.operation == operation) work.add({{{pipe, 1}}, 1}, 1);
    }
    const Prediction seen = predict(truth, work);
    const double mhz =
        work.on(runtime::Pipe::tensor) > 0 ? truth.tensor_clock_mhz : truth.clock_mhz;
    observations.push_back({benchmark, work, seen.clocks, mhz, seen.energy / seen.time_ps});
  }
  Machine fitted = fit_machine(observations, truth.name, truth.multiprocessors);
  fitted.origin = truth.origin;
  EXPECT_EQ(machine_text(fitted), machine_text(truth));

  // sm_75 does not run the matrix product.
  std::erase_if(observations,
                [](const Observation& seen) { return seen.work.on(runtime::Pipe::tensor) > 0; });
  Machine turing = fit_machine(observations, truth.name, truth.multiprocessors);
  EXPECT_EQ(turing.tensor_clock_mhz, truth.clock_mhz);
  fitted.pipes.erase(runtime::Pipe::tensor);
  fitted.tensor_clock_mhz = truth.clock_mhz;
  turing.origin = truth.origin;
  EXPECT_EQ(machine_text(turing), machine_text(fitted));
}

TEST(MachineFile, ReadsBackAndNamesFaults) {
  const std::string text = machine_text(invented_machine());
  EXPECT_EQ(machine_text(parse_machine("\xef\xbb\xbf" + text)), text);
  EXPECT_EQ(load_machine("GTX480").multiprocessors, 15);
  EXPECT_TRUE(load_machine("hopper").pipes.contains(runtime::Pipe::tensor));
  EXPECT_REFUSED(parse_machine("{"), "ends before its JSON is complete");
  const std::string deep = std::string(30000, '[') + std::string(30000, ']');
  EXPECT_REFUSED(parse_machine(R"({"format": 1, "name": )" + deep + "}"), "nests too deeply");
  EXPECT_REFUSED(parse_machine(R"({"format": 2})"), "format 1");
  EXPECT_REFUSED(parse_machine(R"({"format": 1, "name": 3})"), "'name' must be text");
}

TEST(Microbenchmarks, EachLoopsOnItsOwnPipe) {
  SKIP_WITHOUT_NVRTC();
  for (const auto& [pipe, operation] : pipe_operations()) {
    const runtime::KernelSpecimen specimen = microbenchmark_specimen({operation});
    SKIP_WITHOUT_NVDISASM(runtime::inspect(specimen, 90).sass);
    EXPECT_GE(hot_loop_work(specimen, 90).on(pipe), 256) << operation;
  }
}

}  // namespace
}  // namespace polytrig::kernels
