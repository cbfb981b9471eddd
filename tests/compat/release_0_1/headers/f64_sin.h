// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate sin --max-error 1e-9 --range -100:100 --type f64 --name f64_sin
// Name:          f64_sin
// Function:      sin
// Type:          f64
// Unit:          radians
// Domain:        -100 to 100
// Range check:   none; no check is emitted, and outside the domain nothing is promised
// Budget:        1e-09 absolute
// Worst error:   1.33009e-11 absolute at x = 97.20023588781815 (0x1.84cd0aa2f6a87p+6)
// Worst ULP:     1.84404e+19 ULP at x = 91.106186954104 (0x1.6c6cbc45dc8dep+6)
// Holds:         sin(+-0) = +-0; |result| <= 1
// Operations:    11
// Method:        degree 11, half period
// Check:         sampled, 459192 inputs
// Checksum:      0xacd1c096
// Constants:     5c22204ab7c6ba77
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_f64_sin_9fbea12b2b4fb081
#define POLYTRIG_f64_sin_9fbea12b2b4fb081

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

POLYTRIG_INLINE double f64_sin(double x) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const double count = polytrig_fma(x, 0x1.45f306dc9c883p-2, 0x1.8p+52);
  const double n = polytrig_add(count, -0x1.8p+52);
  const double r1 = polytrig_fma(n, -0x1.921fb54442d18p+1, x);
  // An odd number of half turns negates the result.
  const double r2 = polytrig_negate_if_bit0(r1, count);
  const double square = polytrig_mul(r2, r2);
  const double s1 = polytrig_fma(-0x1.98ca41be7aep-26, square, 0x1.715a1167bb62cp-19);
  const double s2 = polytrig_fma(s1, square, -0x1.a016f66035623p-13);
  const double s3 = polytrig_fma(s2, square, 0x1.111108542d9c4p-7);
  const double s4 = polytrig_fma(s3, square, -0x1.5555552a4e347p-3);
  const double s5 = polytrig_fma(s4, square, 0x1.ffffffff0dc82p-1);
  const double s6 = polytrig_mul(s5, r2);
  return s6;
}

#endif
// clang-format on
