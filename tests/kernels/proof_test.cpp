#include <gtest/gtest.h>

#include <random>

#include "kernels/families/function.hpp"
#include "kernels/families/periodic.hpp"
#include "kernels/program/emit.hpp"
#include "kernels/program/read.hpp"
#include "kernels/proof/cell.hpp"
#include "kernels/proof/prove.hpp"
#include "kernels/verify/check.hpp"

namespace polytrig::kernels {
namespace {

Program sinusoid_program(const Setting& setting, const Recipe& recipe, int terms) {
  const ProgramForm form = periodic_form(setting, recipe);
  std::vector<Polynomial> polynomials;
  for (const Approximand& each : form.approximands)
    polynomials.push_back(fit_polynomial(each, terms));
  return form.assemble(polynomials);
}

Program polynomial_program(const FunctionSpec& spec, int terms) {
  ProgramBuilder builder(spec.type);
  const Polynomial polynomial = fit_polynomial(
      {.function = spec.function, .lo = spec.lo, .hi = spec.hi, .type = spec.type}, terms);
  return builder.finish({evaluate(builder, "p", polynomial, builder.input("x"))});
}

TEST(LeastResidue, AgreesWithTryingEach) {
  std::mt19937 engine(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const long modulus = 1 + engine() % 5000, count = 1 + engine() % 300;
    const long start = engine() % modulus, step = engine() % modulus;
    long least = modulus;
    for (long j = 0; j < count; ++j) least = std::min(least, (start + j * step) % modulus);
    ASSERT_EQ(static_cast<double>(proof::least_residue(start, step, modulus, count)), least);
  }
}

/// In each metric, the proved bound is at least the error of the worst float and at most `excess`
/// times that. The ratios go to the test's report.
void expect_bound_above_sweep(const std::string& label, const FunctionSpec& spec,
                              const Program& program, double excess) {
  const Function function{spec, program};
  const CheckResult swept =
      check(CompiledFunction({definition_source(function, "f"), "f", spec, needs_cuda(function),
                              INFINITY, ErrorMetric::relative},
                             Device::cpu));
  ASSERT_TRUE(swept.exhaustive);
  for (const ErrorMetric metric : metrics_under(ErrorMetric::relative)) {
    const std::string name = label + "_" + std::string(names_of(metric).unit);
    const double ratio = prove_error(program, spec, {metric}).bound / worst_by(metric, swept).error;
    ::testing::Test::RecordProperty(name, std::to_string(ratio));
    EXPECT_GE(ratio, 1) << name;
    EXPECT_LE(ratio, excess) << name;
  }
}

TEST(ProvedBound, IsCloseAboveASweepWhereTheApproximationDominates) {
  const FunctionSpec sine{"sin", Unit::radians, Type::f32, 1, 100};
  expect_bound_above_sweep("sine", sine, sinusoid_program({sine}, {{Period::half, 3}}, 3), 1.02);
  const FunctionSpec kink{"abs(x-1.3)+sqrt(x-1)", Unit::radians, Type::f32, 1, 2};
  expect_bound_above_sweep("kink", kink, polynomial_program(kink, 4), 1.02);
}

TEST(ProvedBound, IsAboveASweepWhereRoundingDominates) {
  const FunctionSpec pair{"sincos", Unit::radians, Type::f32, -40, -1};
  const Recipe compensated{{Period::quarter, 3, false, true}, Scheme::compensated};
  expect_bound_above_sweep("compensated", pair,
                           sinusoid_program({.subject = pair, .relative = true}, compensated, 5),
                           2);
  const FunctionSpec cosine{"cos", Unit::degrees, Type::f32, 100, 4000};
  const Setting downward{cosine, Type::f32, Rounding::rd, true};
  expect_bound_above_sweep(
      "directed", cosine,
      sinusoid_program(downward, {{Period::half, 1, true}, Scheme::fixed_leading}, 5), 2);
}

TEST(ProvedBound, FindsTheOneZeroInThousandsWhereAReductionLosesMost) {
  const FunctionSpec spec{"sin", Unit::radians, Type::f32, 4096, 1e5};
  const Setting setting{.subject = spec, .relative = true};
  expect_bound_above_sweep("far", spec, sinusoid_program(setting, {{Period::half, 2}}, 5), 2);
}

TEST(ProvedBound, RisesWithAnyMutatedConstant) {
  const FunctionSpec spec{"sin", Unit::radians, Type::f64, -100, 100};
  const Program program = sinusoid_program({spec, Type::f64}, {{Period::half}}, 6);
  const ErrorBudget budget{ErrorMetric::absolute, 1e-10};
  ASSERT_LE(prove_error(program, spec, budget).bound, budget.limit);
  int mutations = 0;
  for (std::size_t i = 0; i < program.steps.size(); ++i) {
    for (int k = 0; k < operand_count(program.steps[i].operation); ++k) {
      Program mutant = program;
      Operand& operand = mutant.steps[i].operands.at(k);
      if (!is_constant(operand)) continue;
      operand.constant *= 1 + 0x1p-9;
      ++mutations;
      EXPECT_GT(prove_error(mutant, spec, budget).bound, budget.limit) << "step " << i;
    }
  }
  EXPECT_EQ(mutations, 10);
}

TEST(ProvedBound, SeesASpikeThatNoSampleWould) {
  const FunctionSpec smooth{"exp(x)", Unit::radians, Type::f64, 1, 2};
  FunctionSpec spiked = smooth;
  spiked.function += "+1e-3*exp(-((x-1.21)*1e9)^2)";
  const Program program = polynomial_program(smooth, 9);
  EXPECT_LT(prove_error(program, smooth, {}).bound, 1e-9);
  EXPECT_NEAR(prove_error(program, spiked, {}).bound, 1e-3, 1e-5);
}

TEST(ReadProgram, GivesBackWhatWasEmitted) {
  const FunctionSpec spec{"sincos", Unit::radians, Type::f64, -8, 8};
  const Program program =
      sinusoid_program({spec, Type::f64, Rounding::ru}, {{Period::half, 2}, Scheme::free, true}, 3);
  std::string text = function_source(program, "f");
  const Program read = read_program(text, "f", Type::f64).value_or(Program{});
  ASSERT_EQ(read.steps.size(), program.steps.size());
  for (std::size_t i = 0; i < read.steps.size(); ++i) {
    EXPECT_EQ(read.steps[i].operation, program.steps[i].operation);
    EXPECT_EQ(read.steps[i].operands, program.steps[i].operands);
  }
  EXPECT_EQ(read.results, program.results);
  EXPECT_EQ(read.rounding, Rounding::ru);

  EXPECT_FALSE(read_program(text, "g", Type::f64));
  for (std::size_t size = 0; size + 1 < text.size(); size += 7) {
    EXPECT_FALSE(read_program(text.substr(0, size), "f", Type::f64));
  }
  EXPECT_FALSE(
      read_program(text.insert(text.find("*sine ="), "if (x == 3) return;"), "f", Type::f64));
}

}  // namespace
}  // namespace polytrig::kernels
