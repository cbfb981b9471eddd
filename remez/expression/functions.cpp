#include "remez/expression/functions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "remez/expression/enclosure/ball.hpp"
#include "remez/expression/sine.hpp"

namespace polytrig::remez {
namespace {

/// Not correctly rounded, but within an ulp, which is all that the evaluator assumes.
int precise_sigmoid(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  constexpr int kGuardBits = 32;
  const Precision precision(static_cast<int>(std::max(mpfr_get_prec(result), mpfr_get_prec(x))) +
                            kGuardBits);
  Real minus_x;
  mpfr_neg(minus_x.get(), x, rounding);
  mpfr_ui_div(result, 1, (1 + Real::of(mpfr_exp, minus_x)).get(), rounding);
  return minus_x == 0 ? 0 : 1;
}

/// Away from 0, Arb finds erf and erfc many times faster than MPFR. Its result is taken if both
/// ends of its ball round alike, which makes it the one that MPFR would give.
template <const auto& in_arb, auto in_mpfr>
int precise_error_function(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  constexpr int kGuardBits = 48;
  const double size = std::abs(mpfr_get_d(x, MPFR_RNDN));
  if (size > 3 && size < 64) {
    const Precision precision(static_cast<int>(std::max(mpfr_get_prec(result), mpfr_get_prec(x))) +
                              kGuardBits);
    Ball argument;
    arb_set_interval_mpfr(argument.get(), x, x, Precision::bits());
    Real lo, hi;
    arb_get_interval_mpfr(lo.get(), hi.get(), Ball::of(in_arb, argument).get());
    for (Real* end : {&lo, &hi}) mpfr_prec_round(end->get(), mpfr_get_prec(result), rounding);
    if (lo == hi) {
      mpfr_set(result, lo.get(), rounding);
      return 1;
    }
  }
  return in_mpfr(result, x, rounding);
}

double sigmoid_in_double(double x) {
  const double decay = std::exp(-std::abs(x));
  return (x < 0 ? decay : 1) / (1 + decay);
}

constexpr auto kFunctions = std::to_array<Function>({
    {"sin", [](double x) { return std::sin(x); }, precise_sin, Behaviour::wave, Parity::odd},
    {"cos", [](double x) { return std::cos(x); }, precise_cos, Behaviour::wave, Parity::even},
    {"tan", [](double x) { return std::tan(x); }, mpfr_tan, Behaviour::tangent, Parity::odd},
    {"cot", [](double x) { return 1 / std::tan(x); }, mpfr_cot, Behaviour::tangent, Parity::odd},
    {"sec", [](double x) { return 1 / std::cos(x); }, mpfr_sec, Behaviour::tangent, Parity::even},
    {"csc", [](double x) { return 1 / std::sin(x); }, mpfr_csc, Behaviour::tangent, Parity::odd},
    {"asin", [](double x) { return std::asin(x); }, mpfr_asin, Behaviour::arc, Parity::odd},
    {"acos", [](double x) { return std::acos(x); }, mpfr_acos, Behaviour::arc},
    {"atan", [](double x) { return std::atan(x); }, mpfr_atan, Behaviour::sigmoid, Parity::odd},
    {"sinh", [](double x) { return std::sinh(x); }, mpfr_sinh, Behaviour::exponential, Parity::odd},
    {"cosh", [](double x) { return std::cosh(x); }, mpfr_cosh, Behaviour::exponential,
     Parity::even},
    {"tanh", [](double x) { return std::tanh(x); }, mpfr_tanh, Behaviour::exponential, Parity::odd},
    {"sech", [](double x) { return 1 / std::cosh(x); }, mpfr_sech, Behaviour::exponential,
     Parity::even},
    {"sigmoid", sigmoid_in_double, precise_sigmoid, Behaviour::exponential},
    {"asinh", [](double x) { return std::asinh(x); }, mpfr_asinh, Behaviour::sigmoid, Parity::odd},
    {"acosh", [](double x) { return std::acosh(x); }, mpfr_acosh, Behaviour::arc},
    {"atanh", [](double x) { return std::atanh(x); }, mpfr_atanh, Behaviour::arc, Parity::odd},
    {"exp", [](double x) { return std::exp(x); }, mpfr_exp, Behaviour::exponential},
    {"exp2", [](double x) { return std::exp2(x); }, mpfr_exp2, Behaviour::exponential},
    {"exp10", [](double x) { return std::pow(10.0, x); }, mpfr_exp10, Behaviour::exponential},
    {"expm1", [](double x) { return std::expm1(x); }, mpfr_expm1, Behaviour::exponential},
    {"log", [](double x) { return std::log(x); }, mpfr_log, Behaviour::logarithm},
    {"log2", [](double x) { return std::log2(x); }, mpfr_log2, Behaviour::logarithm},
    {"log10", [](double x) { return std::log10(x); }, mpfr_log10, Behaviour::logarithm},
    {"log1p", [](double x) { return std::log1p(x); }, mpfr_log1p, Behaviour::logarithm1p},
    {"sqrt", [](double x) { return std::sqrt(x); }, mpfr_sqrt, Behaviour::root},
    {"cbrt", [](double x) { return std::cbrt(x); }, mpfr_cbrt, Behaviour::root, Parity::odd},
    {"abs", [](double x) { return std::abs(x); }, mpfr_abs, Behaviour::root, Parity::even},
    {"erf", [](double x) { return std::erf(x); }, precise_error_function<arb_hypgeom_erf, mpfr_erf>,
     Behaviour::exponential, Parity::odd},
    {"erfc", [](double x) { return std::erfc(x); },
     precise_error_function<arb_hypgeom_erfc, mpfr_erfc>, Behaviour::exponential},
    {"gamma", [](double x) { return std::tgamma(x); }, mpfr_gamma, Behaviour::gamma},
});

constexpr auto kOtherSpellings =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"ln", "log"},
                                                                  {"fabs", "abs"},
                                                                  {"tgamma", "gamma"},
                                                                  {"arcsin", "asin"},
                                                                  {"arccos", "acos"},
                                                                  {"arctan", "atan"},
                                                                  {"arcsinh", "asinh"},
                                                                  {"arccosh", "acosh"},
                                                                  {"arctanh", "atanh"}});

}  // namespace

std::span<const Function> functions() { return kFunctions; }

const Function* find_function(std::string_view name) {
  for (const auto& [spelling, usual] : kOtherSpellings) {
    if (name == spelling) name = usual;
  }
  const auto found = std::ranges::find(kFunctions, name, &Function::name);
  return found != kFunctions.end() ? &*found : nullptr;
}

}  // namespace polytrig::remez
