// Binary floating-point formats as sets of real numbers.
#pragma once

#include "polytrig/fit.hpp"
#include "remez/expression/real.hpp"

namespace polytrig::remez {

/// The numbers m * 2^q with whole |m| < 2^digits and q from min_quantum to max_quantum.
struct FloatFormat {
  const char* name;
  int digits, min_quantum, max_quantum;

  [[nodiscard]] Real largest() const;

  /// log2 of the distance between the format's numbers around `value`.
  [[nodiscard]] int quantum(const Real& value) const;

  /// The nearest finite number, ties to even.
  [[nodiscard]] Real nearest(const Real& value) const;

  [[nodiscard]] bool overflows(const Real& value) const;
};

/// All the digits of a number of any of the formats.
std::string exact_decimal(const Real& machine_number);

/// `format` is not CoefficientFormat::real.
FloatFormat float_format(CoefficientFormat format);

}  // namespace polytrig::remez
