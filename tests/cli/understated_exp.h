// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate 'exp(x)' --max-ulp 90 --range -3:3 --type f64
// Name:          fast_function
// Function:      exp(x)
// Type:          f64
// Domain:        -3 to 3
// Range check:   none; no check is emitted, and outside the domain nothing is promised
// Budget:        90 ULP
// Worst error:   1.85314e-13 absolute at x = 2.999956013283742 (0x1.7ffe8f033f00ep+1)
// Worst ULP:     84.5981 ULP at x = -2.9707560146306085 (-0x1.7c41bbab9debep+1)
// Operations:    20
// Method:        degree 20, no reduction
// Check:         sampled, 459138 inputs
// Checksum:      0x3436f717
// Constants:     d0b8b6b28111e484
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_fast_function_6358cbf49e87f4f4
#define POLYTRIG_fast_function_6358cbf49e87f4f4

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

POLYTRIG_INLINE double fast_function(double x) {
  const double p1 = polytrig_fma(0x1.ab4f27d0d1d31p-63, x, 0x1.25dc1d7fb6a41p-57);
  const double p2 = polytrig_fma(p1, x, 0x1.7aeb69816d2e8p-53);
  const double p3 = polytrig_fma(p2, x, 0x1.98ee3fd15550cp-49);
  const double p4 = polytrig_fma(p3, x, 0x1.ad92f9cc48af5p-45);
  const double p5 = polytrig_fma(p4, x, 0x1.ae396aae3134fp-41);
  const double p6 = polytrig_fma(p5, x, 0x1.939c01b936c4dp-37);
  const double p7 = polytrig_fma(p6, x, 0x1.6126c8daf2605p-33);
  const double p8 = polytrig_fma(p7, x, 0x1.1eed8f0f358a6p-29);
  const double p9 = polytrig_fma(p8, x, 0x1.ae643f5e8f89ap-26);
  const double p10 = polytrig_fma(p9, x, 0x1.27e4faa5086a9p-22);
  const double p11 = polytrig_fma(p10, x, 0x1.71de3acfd9017p-19);
  const double p12 = polytrig_fma(p11, x, 0x1.a01a01ae4960ep-16);
  const double p13 = polytrig_fma(p12, x, 0x1.a01a019d8770bp-13);
  const double p14 = polytrig_fma(p13, x, 0x1.6c16c16bb2463p-10);
  const double p15 = polytrig_fma(p14, x, 0x1.11111111166e9p-7);
  const double p16 = polytrig_fma(p15, x, 0x1.5555555557a07p-5);
  const double p17 = polytrig_fma(p16, x, 0x1.5555555555585p-3);
  const double p18 = polytrig_fma(p17, x, 0x1.fffffffffff1cp-2);
  const double p19 = polytrig_fma(p18, x, 0x1.ffffffffffff6p-1);
  const double p20 = polytrig_fma(p19, x, 0x1.0000000000003p+0);
  return p20;
}

#endif
// clang-format on
