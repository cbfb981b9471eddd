#include "remez/expression/enclosure/series.hpp"

namespace polytrig::remez {

Series::Series(const Ball& value, int terms) : Series() {
  arb_poly_set_coeff_arb(poly_, 0, value.get());
  keep_finite(terms);
}

Series Series::variable(const Ball& x, int terms) {
  Series result(x, terms);
  if (result.terms_ > 1) arb_poly_set_coeff_si(result.poly_, 1, 1);
  return result;
}

void Series::keep_finite(int terms) {
  for (terms_ = 0; terms_ < terms; ++terms_) {
    if (terms_ < arb_poly_length(poly_) && arb_is_finite(poly_->coeffs + terms_) == 0) break;
  }
  arb_poly_truncate(poly_, terms_);
}

Ball Series::operator[](int k) const {
  Ball coefficient;
  if (k < terms_) {
    arb_poly_get_coeff_arb(coefficient.get(), poly_, k);
  } else {
    arb_zero_pm_inf(coefficient.get());
  }
  return coefficient;
}

Series Series::shifted(int count) const {
  Series result;
  arb_poly_shift_right(result.poly_, poly_, count);
  result.keep_finite(terms_ - count);
  return result;
}

Series Series::chained(const Ball& value, const Series& slope) const {
  if (terms_ == 0) return {};
  Series result;
  arb_poly_derivative(result.poly_, poly_, Precision::bits());
  result.keep_finite(terms_ - 1);
  result = result * slope;
  arb_poly_integral(result.poly_, result.poly_, Precision::bits());
  arb_poly_set_coeff_arb(result.poly_, 0, value.get());
  result.keep_finite(result.terms_ + 1);
  return result;
}

void Series::tighten(const Series& other) {
  for (int k = 0; k < other.terms_; ++k) {
    const Ball mine = (*this)[k], theirs = other[k];
    if (mag_cmp(arb_radref(theirs.get()), arb_radref(mine.get())) < 0) {
      arb_poly_set_coeff_arb(poly_, k, theirs.get());
    }
  }
  terms_ = std::max(terms_, other.terms_);
}

Series whole_power(const Series& base, long exponent) {
  if (exponent < 0) return whole_power(1 / base, -exponent);
  const auto raise = [exponent](arb_poly_t result, const arb_poly_t y, slong terms, slong bits) {
    arb_poly_pow_ui_trunc_binexp(result, y, exponent, terms, bits);
  };
  return Series::of(raise, base);
}

}  // namespace polytrig::remez
