// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate 'log(x)' --max-error 1e-8 --range 1:2 --type f64 --name f64_expression
// Name:          f64_expression
// Function:      log(x)
// Type:          f64
// Domain:        1 to 2
// Range check:   none; no check is emitted, and outside the domain nothing is promised
// Budget:        1e-08 absolute
// Worst error:   4.53129e-09 absolute at x = 1.9741789530551705 (0x1.f963cab7d2cf6p+0)
// Worst ULP:     1.79769e+308 ULP at x = 1 (0x1p+0)
// Operations:    9
// Method:        degree 9, no reduction
// Check:         sampled, 458757 inputs
// Checksum:      0x1aaba168
// Constants:     2a09746b5ef8d1cb
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_f64_expression_7546e70fd530d8fd
#define POLYTRIG_f64_expression_7546e70fd530d8fd

#ifndef POLYTRIG_COMMON_1
#define POLYTRIG_COMMON_1
#ifndef __CUDACC_RTC__
#include <math.h>
#include <string.h>
#endif

#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)
#error "excess precision breaks the reduction; on x86, compile with -msse2 -mfpmath=sse"
#endif

#if defined(__GNUC__) || defined(__CUDACC_RTC__)
#define POLYTRIG_MAYBE_UNUSED __attribute__((unused))
#else
#define POLYTRIG_MAYBE_UNUSED
#endif
#if defined(__CUDACC__)
#define POLYTRIG_INLINE POLYTRIG_MAYBE_UNUSED static __host__ __device__ __forceinline__
#define POLYTRIG_DEVICE POLYTRIG_MAYBE_UNUSED static __device__ __forceinline__
#elif defined(__GNUC__)
#define POLYTRIG_INLINE POLYTRIG_MAYBE_UNUSED __attribute__((always_inline)) static inline
#else
#define POLYTRIG_INLINE static inline
#endif

// Fast math would turn (x + c) - c into x, and with that delete the reduction. So under fast math
// the host compiler is shown no operand's origin.
#if defined(__CUDA_ARCH__) || !(defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__))
#define POLYTRIG_HIDE(type, value) (void)0
#elif defined(__x86_64__)
#define POLYTRIG_HIDE(type, value) __asm__("" : "+x"(value))
#elif defined(__aarch64__)
#define POLYTRIG_HIDE(type, value) __asm__("" : "+w"(value))
#else
#define POLYTRIG_HIDE(type, value) { volatile type hidden = value; value = hidden; } (void)0
#endif
// Some of clang's options reassociate without defining a macro that says so.
#if defined(__clang__) && __clang_major__ >= 13 && !defined(__NVCC__)
#define POLYTRIG_AS_WRITTEN _Pragma("clang fp reassociate(off)")
#else
#define POLYTRIG_AS_WRITTEN
#endif
#endif

#ifndef POLYTRIG_F64_1
#define POLYTRIG_F64_1
POLYTRIG_INLINE unsigned long long polytrig_bits(double a) {
#ifdef __CUDA_ARCH__
  return (unsigned long long)__double_as_longlong(a);
#else
  unsigned long long bits;
  memcpy(&bits, &a, sizeof bits);
  return bits;
#endif
}
POLYTRIG_INLINE double polytrig_from_bits(unsigned long long bits) {
#ifdef __CUDA_ARCH__
  return __longlong_as_double((long long)bits);
#else
  double a;
  memcpy(&a, &bits, sizeof a);
  return a;
#endif
}
POLYTRIG_INLINE double polytrig_add(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dadd_rn(a, b);
#else
  POLYTRIG_AS_WRITTEN
  POLYTRIG_HIDE(double, a);
  POLYTRIG_HIDE(double, b);
  return a + b;
#endif
}
POLYTRIG_INLINE double polytrig_neg(double a) {
#if defined(__clang__) && !defined(__CUDA_ARCH__)
  POLYTRIG_AS_WRITTEN
  return -0.0 - a;  // The pragma does not reach a unary minus.
#else
  return -a;
#endif
}
POLYTRIG_INLINE double polytrig_mul(double a, double b) {
  POLYTRIG_AS_WRITTEN
  POLYTRIG_HIDE(double, a);
  POLYTRIG_HIDE(double, b);
  return a * b;
}
POLYTRIG_INLINE double polytrig_fma(double a, double b, double c) {
#if defined(__CUDA_ARCH__)
  return __fma_rn(a, b, c);
#elif defined(__clang__) && defined(__x86_64__) && !defined(__FMA__)
  // Without the instruction, clang's fast math rounds the product of a call that it can see.
  double (*volatile fused)(double, double, double) = fma;
  return fused(a, b, c);
#else
  POLYTRIG_AS_WRITTEN
  POLYTRIG_HIDE(double, a);
  POLYTRIG_HIDE(double, b);
  POLYTRIG_HIDE(double, c);
  return fma(a, b, c);
#endif
}
POLYTRIG_INLINE double polytrig_clamp(double a) {
#ifdef __CUDA_ARCH__
  if (sizeof a == 4) return fmax(fmin(a, 1.0), -1.0);  // Doubles lack the instruction.
#endif
  return fabs(a) > 1.0 ? copysign(1.0, a) : a;
}
// Whether |a| < limit, which NaN is not. The host's fast math assumes that no NaN is compared.
POLYTRIG_INLINE int polytrig_below(double a, double limit) {
#ifdef __CUDA_ARCH__
  return fabs(a) < limit;
#else
  return (polytrig_bits(a) & 0x7fffffffffffffffull) < polytrig_bits(limit);
#endif
}
// The last bits of `count` are those of a whole number of periods. Adding to the sign bit flips it
// in one instruction, where a shift and an exclusive or take two.
POLYTRIG_INLINE double polytrig_negate_if_bit0(double a, double count) {
#ifdef __CUDA_ARCH__
  // With a funnel shift it is an LEA. A plain shift gives an IMAD, which takes the FMAs' pipe.
  const unsigned long long sign = __funnelshift_l(0u, (unsigned)polytrig_bits(count), 31u);
  return polytrig_from_bits(polytrig_bits(a) + (sign << (63 - 31)));
#else
  return polytrig_from_bits(polytrig_bits(a) + (polytrig_bits(count) << 63));
#endif
}
POLYTRIG_INLINE double polytrig_negate_if_bit1(double a, double count) {
  return polytrig_from_bits(polytrig_bits(a) ^ (polytrig_bits(count) >> 1 << 63));
}
POLYTRIG_INLINE double polytrig_select_by_bit0(double even, double odd, double count) {
#ifdef __CUDA_ARCH__
  return (polytrig_bits(count) & 1u) != 0u ? odd : even;
#else
  const unsigned long long mask = 0u - (polytrig_bits(count) & 1u);  // A branch would not vectorise.
  return polytrig_from_bits((polytrig_bits(odd) & mask) | (polytrig_bits(even) & ~mask));
#endif
}
#endif

POLYTRIG_INLINE double f64_expression(double x) {
  const double p1 = polytrig_fma(0x1.f802d8c881357p-9, x, -0x1.dba7092fd7d09p-5);
  const double p2 = polytrig_fma(p1, x, 0x1.92cf192a87a07p-2);
  const double p3 = polytrig_fma(p2, x, -0x1.93ae08b6fa361p+0);
  const double p4 = polytrig_fma(p3, x, 0x1.09c5b5c68d67ep+2);
  const double p5 = polytrig_fma(p4, x, -0x1.e2deba59f103p+2);
  const double p6 = polytrig_fma(p5, x, 0x1.35dea9c967621p+3);
  const double p7 = polytrig_fma(p6, x, -0x1.1db56bfe04067p+3);
  const double p8 = polytrig_fma(p7, x, 0x1.9709ed1efdd49p+2);
  const double p9 = polytrig_fma(p8, x, -0x1.3e190b964d64fp+1);
  return p9;
}

#endif
// clang-format on
