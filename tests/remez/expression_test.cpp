#include "polytrig/expression.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "remez/expression/functions.hpp"
#include "remez/expression/real.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::remez {
namespace {

TEST(Expression, HasMpfrsErrorFunctionsInTheirTails) {
  const Precision precision(150);
  for (const auto& [name, in_mpfr] : {std::pair("erf", &mpfr_erf), {"erfc", &mpfr_erfc}}) {
    for (double x = -30.1; x < 30; x += 0.7) {
      EXPECT_TRUE(Real::of(find_function(name)->precise, Real(x)) == Real::of(in_mpfr, Real(x)))
          << name << " at " << x;
    }
  }
}

TEST(Expression, FollowsThePrecedenceOfMathematics) {
  EXPECT_EQ(Expression("-x^2")(3), -9);
  EXPECT_EQ(Expression("2^x^2")(3), 512);
  EXPECT_EQ(Expression("2^-x*3")(1), 1.5);
  EXPECT_EQ(Expression("12/x/2 - 1 - 2")(3), -1);
  EXPECT_EQ(Expression("max(1, x, 2) + min(x, -1) + pow(x, 3)")(3), 29);
}

TEST(Expression, TakesOtherSpellings) {
  EXPECT_EQ(Expression("X**2 − LN(E)")(3), 8);
  EXPECT_EQ(Expression("2·x²\u00a0× 3")(2), 24);
  EXPECT_EQ(evaluate_constant("π"), std::numbers::pi);
  EXPECT_EQ(evaluate_constant("0x1.8P-1 + .25 + 1.e1 + 010"), 21);
}

TEST(Expression, ReadsWhatIsPastedFromC) {
  const Expression gelu(
      "0.5f * x * (1.0f + tanhf(sqrtf(2.f / (float)M_PI) * fmaf(0.044715F * x, x * x, x)))");
  const Expression plain("x/2*(1+tanh(sqrt(2/pi)*(x+0.044715*x^3)))");
  EXPECT_EQ(gelu.precise(0.75).hi, plain.precise(0.75).hi);
  EXPECT_EQ(
      Expression("std::fmax(::fabsl(x), 1e0L) + powf(x, 2) + __expf(0) + erff(0) + erf(0)")(-3),
      13);
  EXPECT_EQ(Expression("rsqrtf(x) + cospif(x) + 0x1p-1f + 0xf")(4), 17);
  EXPECT_EQ(evaluate_constant("M_2_SQRTPI * M_SQRT1_2"), evaluate_constant("sqrt(2/pi)"));
  EXPECT_EQ(parse_range("-std::numbers::pi:std::numbers::e").hi, std::numbers::e);
  EXPECT_EQ(evaluate_constant("std::numbers::pi_v<float> / M_PI_2f + double(1)"), 3);
  EXPECT_EQ(Expression("hypotf(x + 1, float(x))")(3), 5);
  EXPECT_REFUSED(parse_range("0::1"), "LO:HI");
  EXPECT_REFUSED(Expression("2log(x)"), "expected an operator such as '*' at column 2");
  EXPECT_REFUSED(Expression("std::sinff(x)"), "unknown function 'sinff' at column 6");
}

TEST(Expression, KnowsTheSigmoidFarFrom0) {
  const Expression sigmoid("sigmoid(x)");
  EXPECT_EQ(sigmoid.precise(-700).hi, Expression("exp(x)").precise(-700).hi);
  EXPECT_EQ(sigmoid(-1e9), 0);
  EXPECT_EQ(sigmoid(1e9), 1);
  EXPECT_EQ(Expression("(sigmoid(x) - 0.5)/x").precise(1e-70).hi, 0.25);
}

TEST(Expression, PointsAtTheColumnOfASyntaxError) {
  EXPECT_REFUSED(Expression("sin(x"), "expected ')' at column 6\n  sin(x\n       ^");
  EXPECT_REFUSED(Expression("π−2x"), "expected an operator such as '*' at column 4");
  EXPECT_REFUSED(Expression("1 + sine(x)"), "unknown function 'sine' at column 5");
  EXPECT_REFUSED(Expression("y"), "unknown name 'y'");
  EXPECT_REFUSED(Expression("x)"), "unmatched ')' at column 2");
  EXPECT_REFUSED(Expression("min(x)"), "expected ',' at column 6");
  EXPECT_REFUSED(Expression("x>0?x:0"), "min, max or abs");
  EXPECT_REFUSED(Expression("x;"), "unexpected character at column 2");
  EXPECT_REFUSED(Expression(""), "at column 1");
  EXPECT_REFUSED(evaluate_constant("2*x"), "found x at column 3");
}

TEST(Expression, RefusesDeepNesting) {
  for (const int depth : {1000, 100'000}) {
    EXPECT_REFUSED(Expression(std::string(depth, '(') + "x" + std::string(depth, ')')), "nested");
    EXPECT_REFUSED(Expression(std::string(depth, '-') + "x"), "nested");
  }
}

TEST(Expression, AgreesInBothPrecisionsOnEveryFunction) {
  for (const Function& function : functions()) {
    const Expression call(std::string(function.name) + "(x)");
    const double x = function.name == "acosh" ? 1.375 : 0.375;
    EXPECT_NEAR(call(x) / call.precise(x).hi, 1, 1e-14) << function.name;
    if (function.parity == Parity::none) continue;
    EXPECT_EQ(call(-x), function.parity == Parity::odd ? -call(x) : call(x)) << function.name;
  }
}

TEST(Expression, EvaluatesABatchInPlace) {
  std::vector<double> values(1000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 0.5 * i;
  Expression("2*x + sqrt(x)").evaluate(values, values);
  for (std::size_t i = 0; i < values.size(); ++i) EXPECT_EQ(values[i], i + std::sqrt(0.5 * i));
}

TEST(Expression, IsPreciseThroughCancellationAndLimits) {
  const DoubleDouble pi = Expression("pi*x").precise(1);
  EXPECT_EQ(pi.hi, std::numbers::pi);
  EXPECT_EQ(pi.lo, 1.2246467991473532e-16);
  EXPECT_EQ(Expression("(1 - cos(x))/x^2").precise(1e-60).hi, 0.5);
  EXPECT_EQ(Expression("sin(x)/x").precise(0).hi, 1);
  EXPECT_EQ(Expression("sin(pi*x)").precise(3).hi, 0);
  EXPECT_TRUE(std::isnan(Expression("sqrt(x)").precise(-1).hi));
}

TEST(Range, ReadsExpressionsAndRefusesWhatIsNoRange) {
  const Range range = parse_range("-pi:1e4");
  EXPECT_EQ(range.lo, -std::numbers::pi);
  EXPECT_EQ(range.hi_text, "1e4");
  EXPECT_REFUSED(parse_range("0,1"), "LO:HI");
  EXPECT_REFUSED(parse_range("1:0"), "reversed");
  EXPECT_REFUSED(parse_range("2:sqrt(2)^2"), "empty");
  EXPECT_REFUSED(parse_range("0:1/0"), "finite");
}

}  // namespace
}  // namespace polytrig::remez
