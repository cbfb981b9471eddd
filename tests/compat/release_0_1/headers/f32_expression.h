// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate 'exp(x)' --max-ulp 3 --range 1:2 --name f32_expression
// Name:          f32_expression
// Function:      exp(x)
// Type:          f32
// Domain:        1 to 2
// Range check:   none; no check is emitted, and outside the domain nothing is promised
// Budget:        3 ULP
// Worst error:   9.92575e-07 absolute at x = 1.9990939 (0x1.ffc49ep+0)
// Worst ULP:     2.08159 ULP at x = 1.9990939 (0x1.ffc49ep+0)
// Operations:    6
// Method:        degree 6, no reduction
// Check:         exhaustive, 8388609 inputs
// Checksum:      0xe2f909bd
// Constants:     35a34298b6ad9087
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_f32_expression_1b9aa03e247bc926
#define POLYTRIG_f32_expression_1b9aa03e247bc926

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

POLYTRIG_INLINE float f32_expression(float x) {
  const float p1 = polytrig_fmaf(0x1.9b5918p-8f, x, -0x1.33a962p-6f);
  const float p2 = polytrig_fmaf(p1, x, 0x1.da0cdep-4f);
  const float p3 = polytrig_fmaf(p2, x, 0x1.a480c8p-5f);
  const float p4 = polytrig_fmaf(p3, x, 0x1.3588fcp-1f);
  const float p5 = polytrig_fmaf(p4, x, 0x1.e59a7ep-1f);
  const float p6 = polytrig_fmaf(p5, x, 0x1.02be1p+0f);
  return p6;
}

#endif
// clang-format on
