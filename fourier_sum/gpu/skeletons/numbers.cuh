// Complex numbers, and exact operations on floats and doubles.
#pragma once

#include "fourier_sum/skeletons/functions.cuh"

namespace polytrig::fourier_sum {

/// Adding this to a float below 2^22 rounds it to an integer, which the sum's low bits then hold.
constexpr float kMagic = 0x1.8p23F;
/// The same for a double below 2^51.
constexpr double kDoubleMagic = 0x1.8p52;

/// std::conditional_t, which NVRTC lacks.
template <bool kFirst, class First, class Second>
struct Choose {
  using Type = First;
};

template <class First, class Second>
struct Choose<false, First, Second> {
  using Type = Second;
};

template <bool kFirst, class First, class Second>
using Either = typename Choose<kFirst, First, Second>::Type;

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;

  template <class Other>
  __device__ Complex<Other> as() const {
    return {static_cast<Other>(re), static_cast<Other>(im)};
  }

  __device__ Complex operator+(Complex other) const { return {re + other.re, im + other.im}; }

  __device__ Complex operator*(Complex other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
};

/// exp(2 pi i turns)
template <class Real>
__device__ Complex<Real> unit_vector(double turns) {
  Complex<Real> vector;
  if constexpr (sizeof(Real) == sizeof(float)) {
    sincospif(2 * static_cast<float>(turns), &vector.im, &vector.re);
  } else {
    sincospi(2 * turns, &vector.im, &vector.re);
  }
  return vector;
}

__device__ constexpr int floor_log2(double value) {
  return value < 2 ? 0 : 1 + floor_log2(value / 2);
}

/// In two steps, since the exponent may lie beyond the type's own. Far cheaper than ldexp.
__device__ inline float times_power_of_two(float value, int exponent) {
  const auto power = [](int e) { return __int_as_float((127 + e) << 23); };
  return value * power(exponent >> 1) * power(exponent - (exponent >> 1));
}

__device__ inline double times_power_of_two(double value, int exponent) {
  const auto power = [](int e) { return __hiloint2double((1023 + e) << 20, 0); };
  return value * power(exponent >> 1) * power(exponent - (exponent >> 1));
}

/// An e for which |value| < 2^e: the least one, unless the value is zero or subnormal.
__device__ inline int exponent_above(float value) {
  return (__float_as_int(value) >> 23 & 0xff) - 126;
}

__device__ inline int exponent_above(double value) {
  return (__double2hiint(value) >> 20 & 0x7ff) - 1022;
}

}  // namespace polytrig::fourier_sum
