// An MPFR number that frees itself.
#pragma once

#include <mpfr.h>

namespace polytrig::kernels {

class BigFloat {
 public:
  BigFloat(double value, mpfr_prec_t bits) {
    mpfr_init2(value_, bits);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  ~BigFloat() { mpfr_clear(value_); }
  BigFloat(const BigFloat&) = delete;
  BigFloat& operator=(const BigFloat&) = delete;

  mpfr_ptr operator*() { return value_; }

  /// Returns the number rounded to a double, and keeps what remains of it.
  double take_double(mpfr_rnd_t rounding = MPFR_RNDN) {
    const double taken = mpfr_get_d(value_, rounding);
    mpfr_sub_d(value_, value_, taken, MPFR_RNDN);
    return taken;
  }

 private:
  mpfr_t value_;
};

}  // namespace polytrig::kernels
