// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate sincos --max-ulp 2 --unit turns --type f64 --name f64_every_input
// Name:          f64_every_input
// Function:      sincos
// Type:          f64
// Unit:          turns
// Domain:        every input; NaN for what is not finite
// Range check:   4398046511104 and beyond, in magnitude, go to a slower fallback
// Budget:        2 ULP
// Worst error:   1.36702e-16 absolute at x = 0.36368828454182744 (0x1.746ab3a02e954p-2)
// Worst ULP:     1.46198 ULP at x = 2809732315.7506137 (0x1.4ef239b780507p+31)
// Holds:         sin(+-0) = +-0; cos(0) = 1; |result| <= 1
// Operations:    30
// Method:        degree 13/12, quarter period
// Check:         sampled, 463238 inputs
// Checksum:      0x2e84bcae
// Constants:     1b42221c46b36bb7
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_f64_every_input_708b41f5ad7cb8c6
#define POLYTRIG_f64_every_input_708b41f5ad7cb8c6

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

POLYTRIG_INLINE void polytrig_fast_f64_every_input(double x, double *sine, double *cosine) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const double count = polytrig_add(x, 0x1.8p+50);
  const double whole = polytrig_add(count, -0x1.8p+50);
  const double r = polytrig_add(x, polytrig_neg(whole));
  const double square = polytrig_mul(r, r);
  const double s1 = polytrig_fma(0x1.e33395p+1, square, -0x1.e2fe0559p+3);
  const double s2 = polytrig_fma(s1, square, 0x1.50782cd94bp+5);
  const double s3 = polytrig_fma(s2, square, -0x1.32d2ccdf5798p+6);
  const double s4 = polytrig_fma(s3, square, 0x1.466bc67754714p+6);
  const double s5 = polytrig_fma(s4, square, -0x1.4abbce625be03p+5);
  const double s6 = polytrig_fma(s5, square, 0x1.921fb54442d18p+2);
  const double s7 = polytrig_mul(s6, r);
  const double c1 = polytrig_fma(0x1.f3dc979p+2, square, -0x1.a6c9c93abp+4);
  const double c2 = polytrig_fma(c1, square, 0x1.e1f4fb81b18p+5);
  const double c3 = polytrig_fma(c2, square, -0x1.55d3c7dc3b0c8p+6);
  const double c4 = polytrig_fma(c3, square, 0x1.03c1f081b0dfcp+6);
  const double c5 = polytrig_fma(c4, square, -0x1.3bd3cc9be459dp+4);
  const double c6 = polytrig_fma(c5, square, 0x1p+0);
  // Odd quadrants swap sine and cosine; the last two negate them.
  const double s8 = polytrig_negate_if_bit0(s7, count);
  const double pick1 = polytrig_select_by_bit0(s8, c6, count);
  const double pick2 = polytrig_select_by_bit0(c6, s8, count);
  const double result1 = polytrig_negate_if_bit1(pick1, count);
  const double result2 = polytrig_negate_if_bit1(pick2, count);
  *sine = result1;
  *cosine = result2;
}

POLYTRIG_INLINE void polytrig_reduced_f64_every_input(double x, double *sine, double *cosine) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const double count = polytrig_add(x, 0x1.8p+50);
  const double whole = polytrig_add(count, -0x1.8p+50);
  const double r1 = polytrig_add(x, polytrig_neg(whole));
  // To radians, keeping the rounding error.
  const double low = polytrig_mul(r1, 0x1.1a62633145c07p-52);
  const double r2 = polytrig_fma(r1, 0x1.921fb54442d18p+2, low);
  const double excess1 = polytrig_fma(polytrig_neg(r1), 0x1.921fb54442d18p+2, r2);
  const double excess2 = polytrig_fma(polytrig_neg(r1), 0x1.1a62633145c07p-52, excess1);
  const double square = polytrig_mul(r2, r2);
  const double half_r = polytrig_mul(r2, -0x1p-1);
  const double lead = polytrig_fma(half_r, r2, 0x1p+0);
  const double s1 = polytrig_fma(-0x1.a0492p-41, square, 0x1.610a474p-33);
  const double s2 = polytrig_fma(s1, square, -0x1.ae642d0fcp-26);
  const double s3 = polytrig_fma(s2, square, 0x1.71de3a34204p-19);
  const double s4 = polytrig_fma(s3, square, -0x1.a01a019ffe9b8p-13);
  const double s5 = polytrig_fma(s4, square, 0x1.111111111106ap-7);
  const double s6 = polytrig_fma(s5, square, -0x1.5555555555555p-3);
  const double cube = polytrig_mul(square, r2);
  const double s7 = polytrig_mul(lead, excess2);
  const double s8 = polytrig_fma(cube, polytrig_neg(s6), s7);
  const double s9 = polytrig_add(r2, polytrig_neg(s8));
  const double rest1 = polytrig_add(0x1p+0, polytrig_neg(lead));
  const double rest2 = polytrig_fma(half_r, r2, rest1);
  const double rest3 = polytrig_fma(r2, excess2, rest2);
  const double fourth = polytrig_mul(square, square);
  const double c1 = polytrig_fma(-0x1.8f99efp-37, square, 0x1.1ee9c36aap-29);
  const double c2 = polytrig_fma(c1, square, -0x1.27e4f7cd6a8p-22);
  const double c3 = polytrig_fma(c2, square, 0x1.a01a019c5c6c4p-16);
  const double c4 = polytrig_fma(c3, square, -0x1.6c16c16c14e01p-10);
  const double c5 = polytrig_fma(c4, square, 0x1.555555555554ap-5);
  const double c6 = polytrig_fma(fourth, c5, rest3);
  const double c7 = polytrig_add(lead, c6);
  // Odd quadrants swap sine and cosine; the last two negate them.
  const double s10 = polytrig_negate_if_bit0(s9, count);
  const double pick1 = polytrig_select_by_bit0(s10, c7, count);
  const double pick2 = polytrig_select_by_bit0(c7, s10, count);
  const double result1 = polytrig_negate_if_bit1(pick1, count);
  const double result2 = polytrig_negate_if_bit1(pick2, count);
  *sine = result1;
  *cosine = result2;
}

POLYTRIG_INLINE void polytrig_fallback_f64_every_input(double x, double *sine, double *cosine) {
  double s, c;
  polytrig_reduced_f64_every_input(fmod(x, 1.0), &s, &c);
  *sine = s;
  *cosine = c;
}

POLYTRIG_INLINE void f64_every_input(double x, double *sine, double *cosine) {
  if (polytrig_below(x, 0x1p+42)) {
    polytrig_fast_f64_every_input(x, sine, cosine);
  } else {
    polytrig_fallback_f64_every_input(x, sine, cosine);
  }
}

#endif
// clang-format on
