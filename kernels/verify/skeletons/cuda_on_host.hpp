// Host definitions of the CUDA intrinsics whose results IEEE 754 fixes to the bit, so that headers
// with directed rounding or __half2 can be verified without a GPU. __sinf is not among them.
#pragma once

#include "kernels/program/skeletons/directed_fma.hpp"

#define __CUDACC__
#define __host__
#define __device__
#define __forceinline__ inline __attribute__((always_inline))

template <int mode, class Real>
__forceinline__ Real polytrig_rounded_fma(Real a, Real b, Real c) {
  return polytrig::kernels::directed_fma(a, b, c, mode);
}
#define __fmaf_rz polytrig_rounded_fma<FE_TOWARDZERO, float>
#define __fmaf_ru polytrig_rounded_fma<FE_UPWARD, float>
#define __fmaf_rd polytrig_rounded_fma<FE_DOWNWARD, float>
#define __fma_rz polytrig_rounded_fma<FE_TOWARDZERO, double>
#define __fma_ru polytrig_rounded_fma<FE_UPWARD, double>
#define __fma_rd polytrig_rounded_fma<FE_DOWNWARD, double>

struct __half2 {
  unsigned short x, y;
};
using __half2_raw = __half2;

inline unsigned short polytrig_to_half(double value) {
  const unsigned sign = signbit(value) ? 0x8000 : 0;
  if (isnan(value)) return 0x7fff;
  if (fabs(value) >= 65520) return sign | 0x7c00;
  const int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
  const auto significand = static_cast<unsigned>(nearbyint(ldexp(fabs(value), 10 - exponent)));
  return sign | (((exponent + 14) << 10) + significand);
}

inline double polytrig_from_half(unsigned bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double finite =
      exponent == 0 ? ldexp(fraction, -24) : ldexp(fraction + 1024, exponent - 25);
  const double magnitude = exponent < 31 ? finite : fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

/// A double holds the exact sum or product of two halves, and rounds their FMA harmlessly.
template <class Operation, class... Pairs>
__half2 polytrig_each_lane(Operation operation, Pairs... pairs) {
  return {polytrig_to_half(operation(polytrig_from_half(pairs.x)...)),
          polytrig_to_half(operation(polytrig_from_half(pairs.y)...))};
}

inline __half2 __floats2half2_rn(float a, float b) {
  return {polytrig_to_half(a), polytrig_to_half(b)};
}
inline __half2 __float2half2_rn(float a) { return __floats2half2_rn(a, a); }
inline float __low2float(__half2 a) { return polytrig_from_half(a.x); }
inline float __high2float(__half2 a) { return polytrig_from_half(a.y); }

inline __half2 __hneg2(__half2 a) {
  return polytrig_each_lane([](double x) { return -x; }, a);
}
inline __half2 __habs2(__half2 a) {
  return polytrig_each_lane([](double x) { return fabs(x); }, a);
}
inline __half2 __hadd2_rn(__half2 a, __half2 b) {
  return polytrig_each_lane([](double x, double y) { return x + y; }, a, b);
}
inline __half2 __hmul2(__half2 a, __half2 b) {
  return polytrig_each_lane([](double x, double y) { return x * y; }, a, b);
}
inline __half2 __hmin2(__half2 a, __half2 b) {
  return polytrig_each_lane([](double x, double y) { return fmin(x, y); }, a, b);
}
inline __half2 __hmax2(__half2 a, __half2 b) {
  return polytrig_each_lane([](double x, double y) { return fmax(x, y); }, a, b);
}
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return polytrig_each_lane([](double x, double y, double z) { return fma(x, y, z); }, a, b, c);
}
