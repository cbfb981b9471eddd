#include "remez/expression/enclosure/ball.hpp"

#include <cmath>

namespace polytrig::remez {
namespace {

/// FLINT keeps constants and spare integers for each thread, until it is told to free them.
struct FlintCaches {
  ~FlintCaches() { flint_cleanup(); }
};

/// Arb's exponents are unlimited, but MPFR's are not.
constexpr double kMaxLog2Real = 1e8;

Real rounded_magnitude(const Ball& exact, mpfr_rnd_t rounding) {
  const double log2_size = log2_bound(exact);
  const bool upwards = rounding == MPFR_RNDU;
  if (log2_size > kMaxLog2Real) return upwards ? HUGE_VAL : power_of_two(kMaxLog2Real - 1);
  if (log2_size < -kMaxLog2Real)
    return upwards && log2_size > -HUGE_VAL ? power_of_two(-kMaxLog2Real) : 0;
  Real result;
  arf_get_mpfr(result.get(), arb_midref(exact.get()), rounding);
  return result;
}

}  // namespace

Ball::Ball() {
  arb_init(value_);  // Throws if Arb cannot be loaded, so it comes first.
  thread_local const FlintCaches caches;
}

Ball::Ball(const Real& lo, const Real& hi) : Ball() {
  arb_set_interval_mpfr(value_, lo.get(), hi.get(), Precision::bits());
}

Ball literal_ball(const std::string& literal) {
  Real lo, hi;
  mpfr_strtofr(lo.get(), literal.c_str(), nullptr, 0, MPFR_RNDD);
  mpfr_strtofr(hi.get(), literal.c_str(), nullptr, 0, MPFR_RNDU);
  return {lo, hi};
}

Ball lower_end(const Ball& x) {
  Ball end;
  arb_get_lbound_arf(arb_midref(end.get()), x.get(), Precision::bits());
  return end;
}

Ball upper_end(const Ball& x) {
  Ball end;
  arb_get_ubound_arf(arb_midref(end.get()), x.get(), Precision::bits());
  return end;
}

Real largest_magnitude(const Ball& x) {
  if (!is_finite(x)) return HUGE_VAL;
  Ball bound;
  arb_get_abs_ubound_arf(arb_midref(bound.get()), x.get(), Precision::bits());
  return rounded_magnitude(bound, MPFR_RNDU);
}

Real least_magnitude(const Ball& x) {
  if (!is_finite(x)) return 0;
  Ball bound;
  arb_get_abs_lbound_arf(arb_midref(bound.get()), x.get(), Precision::bits());
  return rounded_magnitude(bound, MPFR_RNDD);
}

double log2_bound(const Ball& x) {
  if (!is_finite(x)) return HUGE_VAL;
  if (arb_is_zero(x.get()) != 0) return -HUGE_VAL;
  Ball bound;
  arb_get_abs_ubound_arf(arb_midref(bound.get()), x.get(), Precision::bits());
  return static_cast<double>(arf_abs_bound_lt_2exp_si(arb_midref(bound.get())));
}

}  // namespace polytrig::remez
