#include "remez/expression/float_format.hpp"

#include <algorithm>

namespace polytrig::remez {

Real FloatFormat::largest() const { return ldexp(ldexp(Real(1), digits) - 1, max_quantum); }

int FloatFormat::quantum(const Real& value) const {
  if (!mpfr_regular_p(value.get())) return min_quantum;
  return std::clamp<long>(mpfr_get_exp(value.get()) - digits, min_quantum, max_quantum);
}

Real FloatFormat::nearest(const Real& value) const {
  const int exponent = quantum(value);
  const Real rounded = ldexp(round(ldexp(value, -exponent)), exponent);
  return rounded == 0 ? 0 : std::clamp(rounded, -largest(), largest());
}

bool FloatFormat::overflows(const Real& value) const {
  return abs(value) >= largest() + ldexp(Real(1), max_quantum - 1);
}

std::string exact_decimal(const Real& machine_number) {
  constexpr int kDigitsOfLongestDouble = 767;
  return to_decimal(machine_number, kDigitsOfLongestDouble);
}

FloatFormat float_format(CoefficientFormat format) {
  if (format == CoefficientFormat::f16) return {"f16", 11, -24, 5};
  if (format == CoefficientFormat::f32) return {"f32", 24, -149, 104};
  return {"f64", 53, -1074, 971};
}

}  // namespace polytrig::remez
