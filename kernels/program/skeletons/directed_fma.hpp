// The host's fused multiply-add under a directed rounding, bit for bit as IEEE 754 defines it.
#pragma once

#include <fenv.h>
#include <math.h>
#include <string.h>

namespace polytrig::kernels {

/// `mode` is FE_TOWARDZERO, FE_UPWARD or FE_DOWNWARD.
inline double directed_fma(double a, double b, double c, int mode) {
  // Volatile keeps the operation between the two changes of mode.
  volatile const double factor = a;
  fesetround(mode);
  volatile const double result = fma(factor, b, c);
  fesetround(FE_TONEAREST);
  return result;
}

/// Changing the mode is too slow for a sweep, so this corrects the nearest result by its residual.
inline float directed_fma(float a, float b, float c, int mode) {
  // Rounding down mirrors rounding up, signs of zero included.
  const float mirror = mode == FE_DOWNWARD ? -1.0F : 1.0F;
  a *= mirror;
  c *= mirror;
  float result = fmaf(a, b, c);

  const double product = static_cast<double>(a) * b;
  const double sum = product + c;
  const double c_taken = sum - product;
  const double sum_error = (product - (sum - c_taken)) + (c - c_taken);
  const double residual = (sum - result) + sum_error;

  int bits = 0;
  memcpy(&bits, &result, sizeof bits);
  const int up = static_cast<int>(residual > 0);
  const int down = static_cast<int>(residual < 0);
  const int step_if_positive = mode == FE_TOWARDZERO ? -down : up;
  bits += bits < 0 ? -up : step_if_positive;
  memcpy(&result, &bits, sizeof bits);
  return result * mirror;
}

}  // namespace polytrig::kernels
