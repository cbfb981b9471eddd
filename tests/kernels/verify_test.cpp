#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "kernels/families/function.hpp"
#include "kernels/families/periodic.hpp"
#include "kernels/verify/check.hpp"
#include "kernels/verify/pieces.hpp"
#include "kernels/verify/samples.hpp"
#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::kernels {
namespace {

TEST(ExactFunction, KnowsZerosAndTheSpacingBelowOne) {
  const auto [sine, cosine] = ExactFunction({"sincos", Unit::degrees})(-0x1p100 * 45);
  EXPECT_EQ(sine.nearest, 0);
  EXPECT_EQ(sine.ulp, 0x1p-149);
  EXPECT_EQ(cosine.nearest, 1);
  EXPECT_EQ(error_of(1 + 0x1p-23, cosine, ErrorMetric::ulp), 2);
  EXPECT_EQ(error_of(NAN, cosine, ErrorMetric::absolute), INFINITY);
  EXPECT_NEAR(ExactFunction({"sin", Unit::half_turns})(-1.25)[0].nearest, std::sqrt(0.5), 1e-16);
}

TEST(HardInputs, HoldTheNumbersNearestToQuarterTurns) {
  EXPECT_THAT(hard_inputs({.type = Type::f64}), ::testing::Contains(0x1.6ac5b262ca1ffp+849));
  EXPECT_THAT(hard_inputs({.lo = 0, .hi = 1000}), ::testing::Contains(252.898209F));
}

/// The pieces hold each float once, and their reference is as accurate as it claims.
void expect_true_reference(const FunctionSpec& spec) {
  const ExactFunction exact(spec);
  std::vector<double> hard = hard_inputs(spec);
  std::mt19937 engine(1);
  std::uint64_t floats = 0;
  for (const sweep::Piece& piece : reference_pieces(spec)) {
    if (piece.kind == sweep::kFixed) continue;
    floats += piece.count;
    std::vector<unsigned> probes = {piece.first_bits + piece.count - 1};
    for (int i = 0; i < 4; ++i) probes.push_back(piece.first_bits + engine() % piece.count);
    for (const double x : hard) {
      const auto bits = std::bit_cast<unsigned>(static_cast<float>(x));
      if (bits - piece.first_bits < piece.count) probes.push_back(bits);
    }
    for (const unsigned bits : probes) {
      const auto values = exact(std::bit_cast<float>(bits));
      for (int r = 0; r < result_count(spec); ++r) {
        ASSERT_LE(error_of(reference_value(sweep_subject(spec), piece, bits, r), values.at(r),
                           ErrorMetric::ulp),
                  0x1p-20)
            << spec.function << " at " << std::bit_cast<float>(bits);
      }
    }
  }
  EXPECT_EQ(floats, finite_input_count(spec));
}

TEST(SweepReference, IsTrueForEveryAngle) {
  for (const Unit unit : {Unit::radians, Unit::turns, Unit::half_turns, Unit::degrees}) {
    expect_true_reference({"sincos", unit});
  }
  expect_true_reference({.function = "cos", .lo = -5, .hi = 0});
}

TEST(SweepReference, IsTrueThroughCancellationRootsAndKinks) {
  expect_true_reference({.function = "log(1+x)", .lo = 0, .hi = 1});
  expect_true_reference({.function = "abs(x^2-2)", .lo = 1, .hi = 2});
  expect_true_reference({.function = "sqrt(1-x)", .lo = 0.5, .hi = 1});
}

TEST(SweepReference, RefusesAnExpressionWithoutValue) {
  EXPECT_REFUSED(reference_pieces({.function = "sqrt(x-1.5)", .lo = 1, .hi = 2}),
                 "no finite value");
}

/// Functions that use every operation between them, in every type and with directed rounding.
std::vector<Function> varied_functions() {
  const auto make = [](const Setting& setting, const Recipe& recipe) {
    const ProgramForm shape = periodic_form(setting, recipe);
    std::vector<Polynomial> polynomials;
    for (const Approximand& each : shape.approximands)
      polynomials.push_back(fit_polynomial(each, 3));
    return Function{setting.subject, shape.assemble(polynomials)};
  };
  const auto on = [](const char* function, Type type) {
    return FunctionSpec{function, Unit::radians, type, -8, -4};
  };
  return {make({on("sincos", Type::f32)}, {{Period::quarter, 3, false, true}, Scheme::compensated}),
          make({on("cos", Type::f32), Type::f32, Rounding::rd},
               {{Period::half, 2, true}, Scheme::fixed_leading}),
          make({on("sincos", Type::f16x2), Type::f16x2}, {{Period::quarter, 2}}),
          make({on("sincos", Type::f16x2), Type::f16x2}, {{Period::half}, Scheme::free, true}),
          make({on("cos", Type::f64), Type::f64, Rounding::rz}, {{Period::quarter}})};
}

FunctionText text_of(const Function& function) {
  return {definition_source(function, "f"), "f", function.subject, needs_cuda(function)};
}

TEST(CompiledFunction, HasTheInterpretersBits) {
  for (const Function& function : varied_functions()) {
    const std::vector<double> inputs = random_inputs(function.subject, 3000, 7);
    EXPECT_EQ(CompiledFunction(text_of(function), Device::cpu).evaluate(inputs),
              interpret(function.fast.value_or(Program{}), inputs));
  }
}

TEST(CompiledFunction, CompilesForTheGpuWithoutWarnings) {
  SKIP_WITHOUT_NVRTC();
  for (const Function& function : varied_functions()) {
    EXPECT_THAT(runtime::compile_cuda(harness_source(text_of(function), Device::cuda), 75).log,
                ::testing::Not(::testing::HasSubstr("warning")));
  }
}

TEST(GpuCheck, FindsWhatTheCpuFinds) {
  SKIP_WITHOUT_GPU();
  for (const Function& function : varied_functions()) {
    const CheckResult cpu = check(CompiledFunction(text_of(function), Device::cpu));
    const CheckResult cuda = check(CompiledFunction(text_of(function), Device::cuda));
    EXPECT_EQ(cuda.checksum, cpu.checksum);
    EXPECT_EQ(cuda.ulp.error, cpu.ulp.error);
    EXPECT_EQ(cuda.offenders, cpu.offenders);
  }
}

}  // namespace
}  // namespace polytrig::kernels
