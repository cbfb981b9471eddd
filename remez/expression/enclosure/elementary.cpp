// The series of every function that an expression may call.
#include <array>
#include <cmath>
#include <stdexcept>

#include "remez/expression/enclosure/series.hpp"

namespace polytrig::remez {
namespace {

template <const auto& function>
Series from_arb(const Series& y) {
  return Series::of(function, y);
}

Series exp_of(const Series& y) { return Series::of(arb_poly_exp_series, y); }
Series log_of(const Series& y) { return 0 < y[0] ? Series::of(arb_poly_log_series, y) : Series(); }
Series sin_of(const Series& y) { return Series::of(arb_poly_sin_series, y); }
Series cos_of(const Series& y) { return Series::of(arb_poly_cos_series, y); }
Series rsqrt_of(const Series& y) {
  return 0 < y[0] ? Series::of(arb_poly_rsqrt_series, y) : Series();
}

Ball log_of_base(double base) { return Ball::of(arb_log, Ball(base)); }

/// The sign of the value's midpoint, for folding an odd or even function onto one side.
Ball side_of(const Series& y) { return arf_sgn(arb_midref(y[0].get())) < 0 ? -1 : 1; }

/// tanh, sech and sigmoid are written with exp(-|y|), whose ball stays small however wide y's is.
Series tanh_of(const Series& y) {
  const Series decay = exp_of(Ball(-2) * side_of(y) * y);
  Series result = side_of(y) * ((1 - decay) / (1 + decay));
  if (y.terms() > 0) result.tighten(Series(Ball::of(arb_tanh, y[0]), 1));
  return result;
}

Series sech_of(const Series& y) {
  const Series decay = exp_of(Ball(-1) * side_of(y) * y);
  return 2 * decay / (1 + decay * decay);
}

Series sigmoid_of(const Series& y) {
  const Series decay = exp_of(Ball(-1) * side_of(y) * y);
  return (0 < side_of(y) ? Series(1, y.terms()) : decay) / (1 + decay);
}

Series abs_of(const Series& y) {
  if (!holds_zero(y[0])) return side_of(y) * y;
  const Ball top = Ball::of(arb_max, upper_end(y[0]), 0 - lower_end(y[0]));
  return {Ball::of(arb_union, Ball(), top), 1};
}

Series cbrt_of(const Series& y) {
  return side_of(y) * power_series(side_of(y) * y, Series(Ball(1) / 3, y.terms()));
}

struct Rule {
  std::string_view name;
  Series (*series)(const Series&);
  /// Set only for a function that is finite and monotonic on [lo, hi], and undefined outside it.
  double lo = NAN, hi = NAN;
};

constexpr double kInfinity = HUGE_VAL;

constexpr auto kRules = std::to_array<Rule>({
    {"sin", sin_of},
    {"cos", cos_of},
    {"tan", from_arb<arb_poly_tan_series>},
    {"cot", [](const Series& y) { return cos_of(y) / sin_of(y); }},
    {"sec", [](const Series& y) { return 1 / cos_of(y); }},
    {"csc", [](const Series& y) { return 1 / sin_of(y); }},
    {"asin",
     [](const Series& y) { return y.chained(Ball::of(arb_asin, y[0]), rsqrt_of(1 - y * y)); }, -1,
     1},
    {"acos",
     [](const Series& y) { return y.chained(Ball::of(arb_acos, y[0]), 0 - rsqrt_of(1 - y * y)); },
     -1, 1},
    {"atan", [](const Series& y) { return y.chained(Ball::of(arb_atan, y[0]), 1 / (1 + y * y)); },
     -kInfinity, kInfinity},
    {"sinh", from_arb<arb_poly_sinh_series>},
    {"cosh", from_arb<arb_poly_cosh_series>},
    {"tanh", tanh_of, -kInfinity, kInfinity},
    {"sech", sech_of},
    {"sigmoid", sigmoid_of, -kInfinity, kInfinity},
    {"asinh",
     [](const Series& y) { return y.chained(Ball::of(arb_asinh, y[0]), rsqrt_of(1 + y * y)); },
     -kInfinity, kInfinity},
    {"acosh",
     [](const Series& y) { return y.chained(Ball::of(arb_acosh, y[0]), rsqrt_of(-1 + y * y)); }, 1,
     kInfinity},
    {"atanh",
     [](const Series& y) { return y.chained(Ball::of(arb_atanh, y[0]), 1 / (1 - y * y)); }},
    {"exp", exp_of},
    {"exp2", [](const Series& y) { return exp_of(log_of_base(2) * y); }},
    {"exp10", [](const Series& y) { return exp_of(log_of_base(10) * y); }},
    {"expm1", [](const Series& y) { return y.chained(Ball::of(arb_expm1, y[0]), exp_of(y)); }},
    {"log", log_of},
    {"log2", [](const Series& y) { return 1 / log_of_base(2) * log_of(y); }},
    {"log10", [](const Series& y) { return 1 / log_of_base(10) * log_of(y); }},
    {"log1p", [](const Series& y) { return y.chained(Ball::of(arb_log1p, y[0]), 1 / (1 + y)); }},
    {"sqrt", from_arb<arb_poly_sqrt_series>, 0, kInfinity},
    {"cbrt", [](const Series& y) { return holds_zero(y[0]) ? Series() : cbrt_of(y); }, -kInfinity,
     kInfinity},
    {"abs", abs_of},
    {"erf", from_arb<arb_hypgeom_erf_series>, -kInfinity, kInfinity},
    {"erfc", from_arb<arb_hypgeom_erfc_series>, -kInfinity, kInfinity},
    {"gamma", from_arb<arb_poly_gamma_series>},
});

/// The values of a monotonic function on the part of `y` where it is defined.
Ball values_between_ends(const Rule& rule, const Function& function, const Ball& y) {
  const auto at = [&](const Ball& end) {
    const Ball x = end < rule.lo ? Ball(rule.lo) : rule.hi < end ? Ball(rule.hi) : end;
    const bool root_of_zero = function.behaviour == Behaviour::root && holds_zero(x);
    return root_of_zero ? Ball() : rule.series(Series(x, 1))[0];
  };
  if (y < rule.lo || rule.hi < y) return Series()[0];
  return Ball::of(arb_union, at(lower_end(y)), at(upper_end(y)));
}

}  // namespace

Series power_series(const Series& base, const Series& exponent) {
  constexpr double kMaxLog2WholePower = 30;
  const Ball power = exponent[0];
  if (exponent.is_constant() && arb_is_int(power.get()) != 0 &&
      log2_bound(power) <= kMaxLog2WholePower) {
    return whole_power(base, arf_get_si(arb_midref(power.get()), ARF_RND_NEAR));
  }
  if (!holds_zero(base[0])) return exp_of(exponent * log_of(base));
  if (base.terms() == 0 || !(0 < power)) return {};
  if (base.is_constant() && arb_is_zero(base[0].get()) != 0) return {0, exponent.terms()};
  const Ball top = Ball::of(arb_pow, upper_end(abs_of(base)[0]), power);
  // A whole power of a negative base may be negative.
  const bool may_be_whole = arb_contains_int(power.get()) != 0;
  return {Ball::of(arb_union, may_be_whole ? 0 - top : Ball(), top), 1};
}

Series call_series(const Function& function, const Series& argument) {
  const auto rule = std::ranges::find(kRules, function.name, &Rule::name);
  if (rule == kRules.end()) throw std::logic_error("a function has no Taylor series");
  if (argument.terms() == 0) return {};
  Series result = rule->series(argument);
  if (result.terms() == 0 && !std::isnan(rule->lo)) {
    result = {values_between_ends(*rule, function, argument[0]), 1};
  }
  // A function of a constant is smooth even where the function is not, as sqrt(max(x, 0)) is.
  const bool flat = argument.is_constant() && arb_is_exact(argument[0].get()) != 0;
  return flat && result.terms() == 1 ? Series(result[0], argument.terms()) : result;
}

}  // namespace polytrig::remez
