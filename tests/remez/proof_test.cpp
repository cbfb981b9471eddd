#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "polytrig/expression.hpp"
#include "remez/exchange/hidden_features.hpp"
#include "remez/expression/enclosure/rough.hpp"
#include "remez/expression/evaluator.hpp"
#include "remez/proof/bounds.hpp"

namespace polytrig::remez {
namespace {

/// Expects the bounds on f and f'' near `x` to admit the true values, and not much more.
void expect_tight_bounds(const std::string& text, double x) {
  SCOPED_TRACE(text);
  constexpr double kStep = 0x1p-12, kWidth = 0x1p-30;
  const Expression f(text);
  const double value = std::abs(f.precise(x).hi);
  const double bend = f.precise(x + kStep).hi - 2 * f.precise(x).hi + f.precise(x - kStep).hi;
  const double log2_term = std::log2(std::abs(bend) / (2 * kStep * kStep));
  Bounds bounds(text);
  EXPECT_TRUE(bounds.stays_within(x, x + kWidth, value * (1 + 1e-6)));
  EXPECT_FALSE(bounds.stays_within(x, x + kWidth, value * (1 - 1e-6)));
  EXPECT_TRUE(bounds.has_derivative_within(x, x + kWidth, 2, log2_term + 1.01, 0));
  EXPECT_FALSE(bounds.has_derivative_within(x, x + kWidth, 2, log2_term - 0.01, 0));
}

TEST(Bounds, AreTightForEveryFunctionAndOperator) {
  for (const Function& function : functions()) {
    for (const std::string argument : {"(x^5)", "(-x^5)", "(1+x^5)"}) {
      const std::string text = std::string(function.name) + argument;
      if (std::isfinite(Expression(text)(0.7))) expect_tight_bounds(text, 0.7);
    }
  }
  for (const char* text : {"x^x", "x^-3", "x^0.3", "pi/x", "min(x^2,x)", "max(x,exp(x))"}) {
    expect_tight_bounds(text, 0.7);
  }
}

TEST(Bounds, PassThroughRemovableSingularities) {
  for (const char* text : {"sin(x)/x", "(x-sin(x))/x^3", "1/x-cot(x)", "(sqrt(2+x)-sqrt(2))/x",
                           "1/tanh(x)-1/x", "log(1+x)/x"}) {
    EXPECT_TRUE(Bounds(text).has_derivative_within(-0.01, 0.01, 8, 10, 0)) << text;
    EXPECT_TRUE(Bounds(text).has_derivative_within(1e-40, 2e-40, 8, 10, 0)) << text;
  }
  EXPECT_TRUE(Bounds("sin(x-1)/(x-1)").stays_within(0.3, 2, 1.001));
}

TEST(Bounds, CallNoKinkPoleOrHoleSmooth) {
  for (const char* text :
       {"abs(x-0.3)", "max(x,0.3)", "1e-99/(x-0.3)", "sin(x+1e-99)/x", "0*sqrt(abs(x-0.3)-1e-30)",
        "min(-1,sqrt(x-0.3))", "1e-99*tan(2*x)", "gamma(x-1.3)", "cbrt(x-0.3)", "asin(x)"}) {
    EXPECT_FALSE(Bounds(text).has_derivative_within(0, 1, 2, 1000, 4)) << text;
  }
}

TEST(Bounds, HoldAtKinksAndRootsAndNotAtASpike) {
  for (const char* text : {"sqrt(1-x^2)", "x^0.3", "abs(x-0.3)/0.7", "acos(x)*2/pi", "cbrt(x)"}) {
    EXPECT_TRUE(Bounds(text).stays_within(0, 1, 1.001)) << text;
    EXPECT_FALSE(Bounds(text).stays_within(0, 1, 0.999)) << text;
  }
  EXPECT_FALSE(Bounds("exp(-((x-0.3)*1e12)^2)").stays_within(0, 1, 0.5));
}

/// Returns whether the enclosure says anything.
bool expect_rough_enclosure_to_hold(const std::string& text, double lo, double hi) {
  Formula formula;
  const int node = parse(text, formula);
  const RoughEnclosure rough = enclose_roughly(formula, node, lo, hi)[node];
  if (!std::isfinite(rough.lo)) return false;
  const Expression f(text);
  for (int i = 0; i < 16; ++i) {
    const double here = f(lo + (hi - lo) * i / 16), next = f(lo + (hi - lo) * (i + 1) / 16);
    EXPECT_TRUE(rough.lo <= here && here <= rough.hi && (rough.may_rise || next <= here) &&
                (rough.may_fall || next >= here))
        << text << " from " << lo;
  }
  return true;
}

TEST(RoughEnclosure, HoldsTheValuesAndTheDirectionOfEveryFunction) {
  std::vector<std::string> texts = {"x^3", "x^-2", "x^x", "2^-x", "x*(1-x)", "min(x,-x)", "1/x"};
  for (const Function& function : functions()) texts.push_back(std::string(function.name) + "(-x)");
  for (const std::string& text : texts) {
    int finite = 0;
    for (int k = -16; k < 16; ++k)
      finite += expect_rough_enclosure_to_hold(text, k / 4.0, k / 4.0 + 0.75);
    EXPECT_GT(finite, 0) << text;
  }
}

TEST(FeatureSearch, FindsADipThatTheEndsAndMiddleOfACellMiss) {
  const Precision precision(128);
  Formula formula;
  const int node = parse("1/(1.5-exp(-((x-0.3)*1e9)^2))+1/(2+x^3)", formula);
  Evaluator evaluator(formula, {node});
  FeatureSearch features(formula, evaluator, 1);
  EXPECT_TRUE(features.find_feature(0, 1, true).has_value());
  EXPECT_FALSE(features.find_feature(1, 2, true).has_value());
}

}  // namespace
}  // namespace polytrig::remez
