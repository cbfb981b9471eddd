// The sine and the cosine at the solver's usual precision, in half of MPFR's time.
#pragma once

#include <mpfr.h>

namespace polytrig::remez {

/// These give the same results as mpfr_sin and mpfr_cos.
int precise_sin(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
int precise_cos(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);

}  // namespace polytrig::remez
