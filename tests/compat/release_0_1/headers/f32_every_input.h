// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate sin --max-ulp 2 --name f32_every_input
// Name:          f32_every_input
// Function:      sin
// Type:          f32
// Unit:          radians
// Domain:        every input; NaN for what is not finite
// Range check:   131072 and beyond, in magnitude, go to a slower fallback
// Budget:        2 ULP
// Worst error:   1.19067e-07 absolute at x = 39.279427 (0x1.3a3c44p+5)
// Worst ULP:     1.9976 ULP at x = 39.279427 (0x1.3a3c44p+5)
// Holds:         sin(+-0) = +-0; |result| <= 1
// Operations:    14
// Method:        degree 9, half period in 3 parts, fixed leading term
// Check:         exhaustive, 4294967296 inputs
// Checksum:      0x5721caf4
// Constants:     8aa1f534ae0a422b
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_f32_every_input_a5504cbcc0c38e3d
#define POLYTRIG_f32_every_input_a5504cbcc0c38e3d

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

#ifndef POLYTRIG_F32_1
#define POLYTRIG_F32_1
POLYTRIG_INLINE unsigned polytrig_bitsf(float a) {
#ifdef __CUDA_ARCH__
  return (unsigned)__float_as_int(a);
#else
  unsigned bits;
  memcpy(&bits, &a, sizeof bits);
  return bits;
#endif
}
POLYTRIG_INLINE float polytrig_from_bitsf(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __int_as_float((int)bits);
#else
  float a;
  memcpy(&a, &bits, sizeof a);
  return a;
#endif
}
POLYTRIG_INLINE float polytrig_addf(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fadd_rn(a, b);
#else
  POLYTRIG_AS_WRITTEN
  POLYTRIG_HIDE(float, a);
  POLYTRIG_HIDE(float, b);
  return a + b;
#endif
}
POLYTRIG_INLINE float polytrig_negf(float a) {
#if defined(__clang__) && !defined(__CUDA_ARCH__)
  POLYTRIG_AS_WRITTEN
  return -0.0f - a;  // The pragma does not reach a unary minus.
#else
  return -a;
#endif
}
POLYTRIG_INLINE float polytrig_mulf(float a, float b) {
  POLYTRIG_AS_WRITTEN
  POLYTRIG_HIDE(float, a);
  POLYTRIG_HIDE(float, b);
  return a * b;
}
POLYTRIG_INLINE float polytrig_fmaf(float a, float b, float c) {
#if defined(__CUDA_ARCH__)
  return __fmaf_rn(a, b, c);
#elif defined(__clang__) && defined(__x86_64__) && !defined(__FMA__)
  // Without the instruction, clang's fast math rounds the product of a call that it can see.
  float (*volatile fused)(float, float, float) = fmaf;
  return fused(a, b, c);
#else
  POLYTRIG_AS_WRITTEN
  POLYTRIG_HIDE(float, a);
  POLYTRIG_HIDE(float, b);
  POLYTRIG_HIDE(float, c);
  return fmaf(a, b, c);
#endif
}
POLYTRIG_INLINE float polytrig_clampf(float a) {
#ifdef __CUDA_ARCH__
  if (sizeof a == 4) return fmaxf(fminf(a, 1.0f), -1.0f);  // Doubles lack the instruction.
#endif
  return fabsf(a) > 1.0f ? copysignf(1.0f, a) : a;
}
// Whether |a| < limit, which NaN is not. The host's fast math assumes that no NaN is compared.
POLYTRIG_INLINE int polytrig_belowf(float a, float limit) {
#ifdef __CUDA_ARCH__
  return fabsf(a) < limit;
#else
  return (polytrig_bitsf(a) & 0x7fffffffu) < polytrig_bitsf(limit);
#endif
}
// The last bits of `count` are those of a whole number of periods. Adding to the sign bit flips it
// in one instruction, where a shift and an exclusive or take two.
POLYTRIG_INLINE float polytrig_negate_if_bit0f(float a, float count) {
#ifdef __CUDA_ARCH__
  // With a funnel shift it is an LEA. A plain shift gives an IMAD, which takes the FMAs' pipe.
  const unsigned sign = __funnelshift_l(0u, (unsigned)polytrig_bitsf(count), 31u);
  return polytrig_from_bitsf(polytrig_bitsf(a) + (sign << (31 - 31)));
#else
  return polytrig_from_bitsf(polytrig_bitsf(a) + (polytrig_bitsf(count) << 31));
#endif
}
POLYTRIG_INLINE float polytrig_negate_if_bit1f(float a, float count) {
  return polytrig_from_bitsf(polytrig_bitsf(a) ^ (polytrig_bitsf(count) >> 1 << 31));
}
POLYTRIG_INLINE float polytrig_select_by_bit0f(float even, float odd, float count) {
#ifdef __CUDA_ARCH__
  return (polytrig_bitsf(count) & 1u) != 0u ? odd : even;
#else
  const unsigned mask = 0u - (polytrig_bitsf(count) & 1u);  // A branch would not vectorise.
  return polytrig_from_bitsf((polytrig_bitsf(odd) & mask) | (polytrig_bitsf(even) & ~mask));
#endif
}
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

POLYTRIG_INLINE float polytrig_fast_f32_every_input(float x) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const float count = polytrig_fmaf(x, 0x1.45f306p-2f, 0x1.8p+23f);
  const float n = polytrig_addf(count, -0x1.8p+23f);
  const float r1 = polytrig_fmaf(n, -0x1.921fb4p+1f, x);
  const float r2 = polytrig_fmaf(n, -0x1.4442dp-23f, r1);
  const float r3 = polytrig_fmaf(n, -0x1.84698ap-47f, r2);
  const float square = polytrig_mulf(r3, r3);
  const float s1 = polytrig_fmaf(0x1.5cce02p-19f, square, -0x1.9f58a2p-13f);
  const float s2 = polytrig_fmaf(s1, square, 0x1.110df8p-7f);
  const float s3 = polytrig_fmaf(s2, square, -0x1.55554p-3f);
  const float s4 = polytrig_fmaf(s3, square, 0.0f);
  const float s5 = polytrig_fmaf(r3, s4, r3);
  // An odd number of half turns negates the result.
  const float s6 = polytrig_negate_if_bit0f(s5, count);
  return s6;
}

POLYTRIG_INLINE double polytrig_reduced_f32_every_input(double x, double high, double low) {
  const double count = polytrig_fma(x, high, 0x1.8p+50);
  const double whole = polytrig_add(count, -0x1.8p+50);
  const double r1 = polytrig_fma(x, high, polytrig_neg(whole));
  const double r2 = polytrig_fma(x, low, r1);
  const double square = polytrig_mul(r2, r2);
  const double s1 = polytrig_fma(0x1.4bd76d365739p+5, square, -0x1.32caedc904862p+6);
  const double s2 = polytrig_fma(s1, square, 0x1.466bbbe10edb1p+6);
  const double s3 = polytrig_fma(s2, square, -0x1.4abbce5978cbdp+5);
  const double s4 = polytrig_fma(s3, square, 0x1.1a62633145c07p-52);
  const double s5 = polytrig_mul(s4, r2);
  const double s6 = polytrig_fma(r2, 0x1.921fb54442d18p+2, s5);
  const double c1 = polytrig_fma(0x1.d9c5091a53f8p+5, square, -0x1.55c5a6e09a316p+6);
  const double c2 = polytrig_fma(c1, square, 0x1.03c1dd210f8a7p+6);
  const double c3 = polytrig_fma(c2, square, -0x1.3bd3cc7a76274p+4);
  const double c4 = polytrig_fma(c3, square, 0x1p+0);
  // Odd quadrants swap sine and cosine; the last two negate them.
  const double pick = polytrig_select_by_bit0(s6, c4, count);
  const double result = polytrig_negate_if_bit1(pick, count);
  return result;
}

POLYTRIG_INLINE float polytrig_fallback_f32_every_input(float x) {
  // For each 16 exponents, a factor that drops whole turns from x.
  static const double factors[] = {
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.45f306dc9c882p-3, 0x1.4a7f09d5f47d5p-56,
      0x1.f306dc9c882a5p-11, 0x1.fc2757d1f534ep-66,
      0x1.b9391054a7f09p-28, 0x1.abe8fa9a6ee07p-81,
      0x1.1054a7f09d5f4p-44, 0x1.f534ddc0db629p-98,
      0x1.4fe13abe8fa9ap-61, 0x1.bb81b6c52b328p-115,
      0x1.3abe8fa9a6eep-77, 0x1.b6c52b3278872p-131,
      0x1.a3ea69bb81b6cp-91, 0x1.4acc9e21c821p-145,
  };
  const long long row = (long long)(polytrig_bitsf(x) >> 27 & 15u);
  return (float)polytrig_reduced_f32_every_input((double)x, factors[2 * row], factors[2 * row + 1]);
}

POLYTRIG_INLINE float f32_every_input(float x) {
  if (polytrig_belowf(x, 0x1p+17f)) {
    return polytrig_fast_f32_every_input(x);
  } else {
    return polytrig_fallback_f32_every_input(x);
  }
}

#endif
// clang-format on
