#include "kernels/program/program.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cfloat>
#include <random>

#include "kernels/families/function.hpp"
#include "kernels/program/interpret.hpp"
#include "kernels/program/skeletons/directed_fma.hpp"
#include "kernels/verify/compiled.hpp"
#include "tests/common/devices.hpp"

namespace polytrig::kernels {
namespace {

TEST(NumberType, OrdinalsCountNeighbours) {
  for (const float x : {0.0F, 1e-45F, FLT_MIN, 1.0F, 3.7F, FLT_MAX}) {
    EXPECT_EQ(ordinal_of(x, Type::f32), std::bit_cast<int>(x));
    EXPECT_EQ(value_at(~ordinal_of(x, Type::f32), Type::f32), -x);
  }
  EXPECT_EQ(ordinal_of(65504, Type::f16x2), 0x7bff);
  EXPECT_EQ(value_at(1, Type::f16x2), 0x1p-24);
  EXPECT_EQ(value_at(ordinal_of(DBL_MAX, Type::f64), Type::f64), DBL_MAX);
}

TEST(NumberType, HalvesRoundToEven) {
  EXPECT_EQ(round_to(2049, Type::f16x2), 2048);
  EXPECT_EQ(round_to(2051, Type::f16x2), 2052);
  EXPECT_EQ(round_to(0x1.8p-24, Type::f16x2), 0x1p-23);
  EXPECT_EQ(round_to(65519, Type::f16x2), 65504);
  EXPECT_EQ(round_to(-65520, Type::f16x2), -INFINITY);
}

TEST(ProgramBuilder, MakesNoNeedlessStep) {
  ProgramBuilder builder(Type::f32);
  const Operand x = builder.input("x");
  builder.add("unused", x, constant(1));
  const Operand square = builder.mul("square", x, builder.mul("same", x, constant(1)));
  const Program program =
      builder.finish({builder.fma("y", square, builder.mul("again", x, x), -magnitude(x))});
  EXPECT_EQ(cost_of(program).issue_slots, 2);
  EXPECT_EQ(interpret(program, std::array{-3.0}), (Results{{78}}));
}

TEST(ProgramBuilder, RefusesWhatACompilerCouldFuse) {
  ProgramBuilder builder(Type::f32);
  const Operand x = builder.input("x");
  EXPECT_THROW(builder.add("sum", builder.mul("square", x, x), x), std::logic_error);
}

TEST(DirectedFma, AgreesWithTheProcessorsModes) {
  std::mt19937 engine(1);
  const auto draw = [&] {
    const std::array special = {0.0F, 1.0F, 0x1p-24F, 0x1p-140F, 3.0F};
    const float any = std::bit_cast<float>(0x38000000 + static_cast<int>(engine() % 0x9000000));
    return (engine() % 2 == 0 ? 1 : -1) * (engine() % 2 == 0 ? any : special.at(engine() % 5));
  };
  for (const int mode : {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
    for (int i = 0; i < 20000; ++i) {
      const volatile float a = draw();
      const float b = draw();
      const float c = draw();
      fesetround(mode);
      const volatile float expected = std::fma(a, b, c);
      fesetround(FE_TONEAREST);
      ASSERT_EQ(std::bit_cast<int>(directed_fma(a, b, c, mode)), std::bit_cast<int>(+expected))
          << a << " * " << b << " + " << c;
    }
  }
}

/// fma(1, 1, 2^-53) lies midway between 1 and 1 + 2^-52, so only rounding up leaves 1.
void expect_only_upward_rounding_to_leave_one(Device device) {
  for (const Rounding rounding : {Rounding::rn, Rounding::rz, Rounding::ru, Rounding::rd}) {
    ProgramBuilder builder(Type::f64, rounding);
    const Operand x = builder.input("x");
    const Program program = builder.finish({builder.directed_fma("y", x, x, constant(0x1p-53))});
    const Function function{{"x^2", Unit::radians, Type::f64, 0, 1}, program};
    const CompiledFunction compiled(
        {definition_source(function, "f"), "f", function.subject, needs_cuda(function)}, device);
    const Results expected = {{rounding == Rounding::ru ? 1 + 0x1p-52 : 1}};
    EXPECT_EQ(interpret(program, std::array{1.0}), expected);
    EXPECT_EQ(compiled.evaluate(std::array{1.0}), expected);
  }
}

TEST(DirectedFma, RoundsAsChosen) { expect_only_upward_rounding_to_leave_one(Device::cpu); }

TEST(GpuDirectedFma, RoundsAsChosen) {
  SKIP_WITHOUT_GPU();
  expect_only_upward_rounding_to_leave_one(Device::cuda);
}

}  // namespace
}  // namespace polytrig::kernels
