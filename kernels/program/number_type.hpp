// The floating-point types that functions are made for. A double holds a value of any of them.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "polytrig/function.hpp"

namespace polytrig::kernels {

struct TypeTraits {
  int precision;     ///< Significant bits.
  int min_exponent;  ///< The smallest normal number is 2^min_exponent.
  int max_exponent;  ///< Finite numbers are below 2^(max_exponent + 1).
};

constexpr TypeTraits traits(Type type) {
  if (type == Type::f16x2) return {11, -14, 15};
  return type == Type::f32 ? TypeTraits{24, -126, 127} : TypeTraits{53, -1022, 1023};
}

double largest_finite(Type type);

/// Unlike ==, this tells the two zeros apart, and takes any NaN for any other.
inline bool is_same_number(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

/// The distance between neighbouring numbers of `type` at the magnitude of `value`.
double spacing(double value, Type type);

/// The nearest number of `type`, ties to even; infinite past the largest.
double round_to(double value, Type type);

double truncate_to(double value, Type type);

/// The numbers of a type, counted upward: +0 is 0, and -0 is -1.
std::int64_t ordinal_of(double value, Type type);
double value_at(std::int64_t ordinal, Type type);

/// `value`, exactly, as a hexadecimal floating constant without a suffix.
std::string hex_text(double value);

/// The shortest decimal that reads back as `value` in `type`.
std::string decimal_text(double value, Type type);

}  // namespace polytrig::kernels
