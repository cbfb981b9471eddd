// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate sin --max-ulp 0.8 --range 0.5:4 --name f32_compensated
// Name:          f32_compensated
// Function:      sin
// Type:          f32
// Unit:          radians
// Domain:        0.5 to 4
// Range check:   none; no check is emitted, and outside the domain nothing is promised
// Budget:        0.8 ULP
// Worst error:   4.36467e-08 absolute at x = 0.78363305 (0x1.91385ap-1)
// Worst ULP:     0.732269 ULP at x = 0.78363305 (0x1.91385ap-1)
// Holds:         |result| <= 1
// Operations:    31
// Method:        degree 7/8, quarter period in 2 parts, compensated
// Check:         exhaustive, 25165825 inputs
// Checksum:      0x0a8afc10
// Constants:     8b65b22a219c85af
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_f32_compensated_b627b88f3979d6ff
#define POLYTRIG_f32_compensated_b627b88f3979d6ff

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

POLYTRIG_INLINE float f32_compensated(float x) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const float count = polytrig_fmaf(x, 0x1.45f306p-1f, 0x1.8p+23f);
  const float n = polytrig_addf(count, -0x1.8p+23f);
  const float r1 = polytrig_fmaf(n, -0x1.921fb4p+0f, x);
  const float product = polytrig_fmaf(n, 0x1.4442d2p-24f, 0.0f);
  const float rest1 = polytrig_fmaf(n, 0x1.4442d2p-24f, polytrig_negf(product));
  const float r2 = polytrig_addf(r1, polytrig_negf(product));
  const float taken = polytrig_addf(r1, polytrig_negf(r2));
  const float excess1 = polytrig_addf(product, polytrig_negf(taken));
  const float excess2 = polytrig_addf(excess1, rest1);
  const float square = polytrig_mulf(r2, r2);
  const float half_r = polytrig_mulf(r2, -0x1p-1f);
  const float lead = polytrig_fmaf(half_r, r2, 0x1p+0f);
  const float s1 = polytrig_fmaf(-0x1.98d3ep-13f, square, 0x1.1105d8p-7f);
  const float s2 = polytrig_fmaf(s1, square, -0x1.555542p-3f);
  const float cube = polytrig_mulf(square, r2);
  const float s3 = polytrig_mulf(lead, excess2);
  const float s4 = polytrig_fmaf(cube, polytrig_negf(s2), s3);
  const float s5 = polytrig_addf(r2, polytrig_negf(s4));
  const float rest2 = polytrig_addf(0x1p+0f, polytrig_negf(lead));
  const float rest3 = polytrig_fmaf(half_r, r2, rest2);
  const float rest4 = polytrig_fmaf(r2, excess2, rest3);
  const float fourth = polytrig_mulf(square, square);
  const float c1 = polytrig_fmaf(0x1.99e916p-16f, square, -0x1.6c0c2ap-10f);
  const float c2 = polytrig_fmaf(c1, square, 0x1.55554ap-5f);
  const float c3 = polytrig_fmaf(fourth, c2, rest4);
  const float c4 = polytrig_addf(lead, c3);
  // Odd quadrants swap sine and cosine; the last two negate them.
  const float pick = polytrig_select_by_bit0f(s5, c4, count);
  const float result = polytrig_negate_if_bit1f(pick, count);
  return result;
}

#endif
// clang-format on
