// Arb's types, and the functions of it that polytrig calls.
//
// Arb and FLINT take longer to load than most fits take to run, so they are not linked. In this
// namespace each function's name is instead an object, whose first call loads the library. To use
// another function, add it to the list below; without that, the program does not link.
#pragma once

// FLINT declares its conversions to and from MPFR only if it finds that header included.
#include <mpfr.h>

#include <atomic>

#if __has_include(<flint/arb.h>)
#include <flint/arb.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_poly.h>
#else
#include <arb.h>
#include <arb_hypgeom.h>
#include <arb_poly.h>
#endif

namespace polytrig::remez {

/// The address of a function of Arb or FLINT. Throws InputError if they cannot be loaded.
void* arb_symbol(const char* name);

template <class Signature>
class ArbFunction;

template <class Result, class... Parameters>
class ArbFunction<Result(Parameters...)> {
 public:
  explicit constexpr ArbFunction(const char* name) : name_(name) {}

  Result operator()(Parameters... parameters) const {
    void* address = address_.load(std::memory_order_acquire);
    if (address == nullptr) address_ = address = arb_symbol(name_);
    return reinterpret_cast<Result (*)(Parameters...)>(address)(parameters...);
  }

 private:
  const char* name_;
  mutable std::atomic<void*> address_ = nullptr;
};

#define POLYTRIG_ARB_FUNCTION(name) \
  inline constinit const auto name = ArbFunction<decltype(::name)>(#name)

POLYTRIG_ARB_FUNCTION(arb_abs);
POLYTRIG_ARB_FUNCTION(arb_acos);
POLYTRIG_ARB_FUNCTION(arb_acosh);
POLYTRIG_ARB_FUNCTION(arb_add);
POLYTRIG_ARB_FUNCTION(arb_add_error);
POLYTRIG_ARB_FUNCTION(arb_addmul);
POLYTRIG_ARB_FUNCTION(arb_asin);
POLYTRIG_ARB_FUNCTION(arb_asinh);
POLYTRIG_ARB_FUNCTION(arb_atan);
POLYTRIG_ARB_FUNCTION(arb_atanh);
POLYTRIG_ARB_FUNCTION(arb_clear);
POLYTRIG_ARB_FUNCTION(arb_const_pi);
POLYTRIG_ARB_FUNCTION(arb_contains_int);
POLYTRIG_ARB_FUNCTION(arb_contains_zero);
POLYTRIG_ARB_FUNCTION(arb_cos);
POLYTRIG_ARB_FUNCTION(arb_div);
POLYTRIG_ARB_FUNCTION(arb_exp);
POLYTRIG_ARB_FUNCTION(arb_expm1);
POLYTRIG_ARB_FUNCTION(arb_get_abs_lbound_arf);
POLYTRIG_ARB_FUNCTION(arb_get_abs_ubound_arf);
POLYTRIG_ARB_FUNCTION(arb_get_interval_mpfr);
POLYTRIG_ARB_FUNCTION(arb_get_lbound_arf);
POLYTRIG_ARB_FUNCTION(arb_get_mag);
POLYTRIG_ARB_FUNCTION(arb_get_mid_arb);
POLYTRIG_ARB_FUNCTION(arb_get_rad_arb);
POLYTRIG_ARB_FUNCTION(arb_get_ubound_arf);
POLYTRIG_ARB_FUNCTION(arb_hypgeom_erf);
POLYTRIG_ARB_FUNCTION(arb_hypgeom_erf_series);
POLYTRIG_ARB_FUNCTION(arb_hypgeom_erfc);
POLYTRIG_ARB_FUNCTION(arb_hypgeom_erfc_series);
POLYTRIG_ARB_FUNCTION(arb_init);
POLYTRIG_ARB_FUNCTION(arb_is_exact);
POLYTRIG_ARB_FUNCTION(arb_is_finite);
POLYTRIG_ARB_FUNCTION(arb_is_int);
POLYTRIG_ARB_FUNCTION(arb_is_zero);
POLYTRIG_ARB_FUNCTION(arb_le);
POLYTRIG_ARB_FUNCTION(arb_log);
POLYTRIG_ARB_FUNCTION(arb_log1p);
POLYTRIG_ARB_FUNCTION(arb_lt);
POLYTRIG_ARB_FUNCTION(arb_max);
POLYTRIG_ARB_FUNCTION(arb_min);
POLYTRIG_ARB_FUNCTION(arb_mul);
POLYTRIG_ARB_FUNCTION(arb_mul_2exp_si);
POLYTRIG_ARB_FUNCTION(arb_neg);
POLYTRIG_ARB_FUNCTION(arb_poly_add);
POLYTRIG_ARB_FUNCTION(arb_poly_add_series);
POLYTRIG_ARB_FUNCTION(arb_poly_clear);
POLYTRIG_ARB_FUNCTION(arb_poly_cos_series);
POLYTRIG_ARB_FUNCTION(arb_poly_cosh_series);
POLYTRIG_ARB_FUNCTION(arb_poly_derivative);
POLYTRIG_ARB_FUNCTION(arb_poly_div_series);
POLYTRIG_ARB_FUNCTION(arb_poly_exp_series);
POLYTRIG_ARB_FUNCTION(arb_poly_gamma_series);
POLYTRIG_ARB_FUNCTION(arb_poly_get_coeff_arb);
POLYTRIG_ARB_FUNCTION(arb_poly_init);
POLYTRIG_ARB_FUNCTION(arb_poly_integral);
POLYTRIG_ARB_FUNCTION(arb_poly_length);
POLYTRIG_ARB_FUNCTION(arb_poly_log_series);
POLYTRIG_ARB_FUNCTION(arb_poly_mul);
POLYTRIG_ARB_FUNCTION(arb_poly_mullow);
POLYTRIG_ARB_FUNCTION(arb_poly_pow_ui_trunc_binexp);
POLYTRIG_ARB_FUNCTION(arb_poly_rsqrt_series);
POLYTRIG_ARB_FUNCTION(arb_poly_set);
POLYTRIG_ARB_FUNCTION(arb_poly_set_coeff_arb);
POLYTRIG_ARB_FUNCTION(arb_poly_set_coeff_si);
POLYTRIG_ARB_FUNCTION(arb_poly_shift_left);
POLYTRIG_ARB_FUNCTION(arb_poly_shift_right);
POLYTRIG_ARB_FUNCTION(arb_poly_sin_series);
POLYTRIG_ARB_FUNCTION(arb_poly_sinh_series);
POLYTRIG_ARB_FUNCTION(arb_poly_sqrt_series);
POLYTRIG_ARB_FUNCTION(arb_poly_sub);
POLYTRIG_ARB_FUNCTION(arb_poly_sub_series);
POLYTRIG_ARB_FUNCTION(arb_poly_swap);
POLYTRIG_ARB_FUNCTION(arb_poly_tan_series);
POLYTRIG_ARB_FUNCTION(arb_poly_taylor_shift);
POLYTRIG_ARB_FUNCTION(arb_poly_truncate);
POLYTRIG_ARB_FUNCTION(arb_pow);
POLYTRIG_ARB_FUNCTION(arb_set);
POLYTRIG_ARB_FUNCTION(arb_set_d);
POLYTRIG_ARB_FUNCTION(arb_set_interval_mpfr);
POLYTRIG_ARB_FUNCTION(arb_sin);
POLYTRIG_ARB_FUNCTION(arb_sqrt);
POLYTRIG_ARB_FUNCTION(arb_sub);
POLYTRIG_ARB_FUNCTION(arb_swap);
POLYTRIG_ARB_FUNCTION(arb_tanh);
POLYTRIG_ARB_FUNCTION(arb_union);
POLYTRIG_ARB_FUNCTION(arb_zero_pm_inf);
POLYTRIG_ARB_FUNCTION(arf_abs_bound_lt_2exp_si);
POLYTRIG_ARB_FUNCTION(arf_cmpabs_2exp_si);
POLYTRIG_ARB_FUNCTION(arf_get_d);
POLYTRIG_ARB_FUNCTION(arf_get_mpfr);
POLYTRIG_ARB_FUNCTION(arf_get_si);
POLYTRIG_ARB_FUNCTION(arf_is_special);
POLYTRIG_ARB_FUNCTION(arf_sgn);
POLYTRIG_ARB_FUNCTION(flint_cleanup);
POLYTRIG_ARB_FUNCTION(mag_clear);
POLYTRIG_ARB_FUNCTION(mag_cmp);
POLYTRIG_ARB_FUNCTION(mag_cmp_2exp_si);
POLYTRIG_ARB_FUNCTION(mag_init);
POLYTRIG_ARB_FUNCTION(mag_is_zero);

#undef POLYTRIG_ARB_FUNCTION

}  // namespace polytrig::remez
