// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate sincos --max-error 2e-3 --type f16x2 --name f16_sincos
// Name:          f16_sincos
// Function:      sincos
// Type:          f16x2
// Unit:          radians
// Domain:        every input; NaN for what is not finite
// Range check:   32 and beyond, in magnitude, go to a slower fallback
// Budget:        0.002 absolute
// Worst error:   0.00159286 absolute at x = -9.0234375 (-0x1.20cp+3)
// Worst ULP:     1196.82 ULP at x = -3.140625 (-0x1.92p+1)
// Holds:         sin(+-0) = +-0; cos(0) = 1
// Does not hold: |result| <= 1
// Operations:    17
// Method:        degree 7/8, full period in 2 parts
// Check:         exhaustive, 63488 inputs
// Checksum:      0xaa16f657
// Constants:     dbe324c938ea5ef2
// Compiles as:   CUDA only: it uses __half2

#ifndef POLYTRIG_f16_sincos_a1fade1942e174df
#define POLYTRIG_f16_sincos_a1fade1942e174df
#ifndef __CUDACC__
#error "f16_sincos is CUDA only: it uses __half2"
#endif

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

#ifndef POLYTRIG_F16X2_1
#define POLYTRIG_F16X2_1
#include <cuda_fp16.h>
POLYTRIG_DEVICE unsigned polytrig_bitsh(__half2 a) {
  const __half2_raw raw = a;
  return raw.x | (unsigned)raw.y << 16;
}
POLYTRIG_DEVICE __half2 polytrig_from_bitsh(unsigned bits) {
  __half2_raw raw;
  raw.x = (unsigned short)bits;
  raw.y = (unsigned short)(bits >> 16);
  return raw;
}
POLYTRIG_DEVICE __half2 polytrig_clamph(__half2 a) {
  return __hmax2(__hmin2(a, __float2half2_rn(1.0f)), __float2half2_rn(-1.0f));
}
// The last bits of each lane of `count` are those of a whole number of periods.
POLYTRIG_DEVICE __half2 polytrig_negate_if_bit0h(__half2 a, __half2 count) {
  return polytrig_from_bitsh(polytrig_bitsh(a) ^ (polytrig_bitsh(count) << 15 & 0x80008000u));
}
POLYTRIG_DEVICE __half2 polytrig_negate_if_bit1h(__half2 a, __half2 count) {
  return polytrig_from_bitsh(polytrig_bitsh(a) ^ (polytrig_bitsh(count) << 14 & 0x80008000u));
}
POLYTRIG_DEVICE __half2 polytrig_select_by_bit0h(__half2 even, __half2 odd, __half2 count) {
  const unsigned mask = (polytrig_bitsh(count) & 0x10001u) * 0xffffu;
  return polytrig_from_bitsh((polytrig_bitsh(odd) & mask) | (polytrig_bitsh(even) & ~mask));
}
// Bit 0 of a lane is set where |a| is not below `limit`, which includes NaN.
POLYTRIG_DEVICE __half2 polytrig_beyondh(__half2 a, __half2 limit) {
  const unsigned difference = (polytrig_bitsh(a) | 0x80008000u) - polytrig_bitsh(limit);
  return polytrig_from_bitsh(difference >> 15 & 0x10001u);
}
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

POLYTRIG_DEVICE void polytrig_fast_f16_sincos(__half2 x, __half2 *sine, __half2 *cosine) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const __half2 count = __hfma2(x, __float2half2_rn(0x1.46p-3f), __float2half2_rn(0x1.8p+10f));
  const __half2 n = __hadd2_rn(count, __float2half2_rn(-0x1.8p+10f));
  const __half2 r1 = __hfma2(n, __float2half2_rn(-0x1.92p+2f), x);
  const __half2 r2 = __hfma2(n, __float2half2_rn(-0x1.fb4p-10f), r1);
  const __half2 square = __hmul2(r2, r2);
  const __half2 s1 = __hfma2(__float2half2_rn(-0x1.26p-13f), square, __float2half2_rn(0x1.018p-7f));
  const __half2 s2 = __hfma2(s1, square, __float2half2_rn(-0x1.52p-3f));
  const __half2 s3 = __hfma2(s2, square, __float2half2_rn(0x1.ffp-1f));
  const __half2 s4 = __hmul2(s3, r2);
  const __half2 c1 = __hfma2(__float2half2_rn(0x1.2cp-16f), square, __float2half2_rn(-0x1.59cp-10f));
  const __half2 c2 = __hfma2(c1, square, __float2half2_rn(0x1.52cp-5f));
  const __half2 c3 = __hfma2(c2, square, __float2half2_rn(-0x1.ff8p-2f));
  const __half2 c4 = __hfma2(c3, square, __float2half2_rn(0x1p+0f));
  *sine = s4;
  *cosine = c4;
}

POLYTRIG_INLINE void polytrig_reduced_f16_sincos(float x, float *sine, float *cosine) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const float count = polytrig_fmaf(x, 0x1.45f306p-1f, 0x1.8p+23f);
  const float n = polytrig_addf(count, -0x1.8p+23f);
  const float r1 = polytrig_fmaf(n, -0x1.921fb4p+0f, x);
  const float r2 = polytrig_fmaf(n, -0x1.4442dp-24f, r1);
  const float r3 = polytrig_fmaf(n, -0x1.84698ap-48f, r2);
  const float square = polytrig_mulf(r3, r3);
  const float s1 = polytrig_fmaf(0x1.0b69c4p-7f, square, -0x1.5543a6p-3f);
  const float s2 = polytrig_fmaf(s1, square, 0.0f);
  const float s3 = polytrig_fmaf(r3, s2, r3);
  const float c1 = polytrig_fmaf(-0x1.6433dp-10f, square, 0x1.553deep-5f);
  const float c2 = polytrig_fmaf(c1, square, -0x1.ffffbp-2f);
  const float c3 = polytrig_fmaf(c2, square, 0x1p+0f);
  // Odd quadrants swap sine and cosine; the last two negate them.
  const float s4 = polytrig_negate_if_bit0f(s3, count);
  const float pick1 = polytrig_select_by_bit0f(s4, c3, count);
  const float pick2 = polytrig_select_by_bit0f(c3, s4, count);
  const float result1 = polytrig_negate_if_bit1f(pick1, count);
  const float result2 = polytrig_negate_if_bit1f(pick2, count);
  *sine = result1;
  *cosine = result2;
}

POLYTRIG_DEVICE void polytrig_fallback_f16_sincos(__half2 x, __half2 *sine, __half2 *cosine) {
  float s[2], c[2];
  polytrig_reduced_f16_sincos(__low2float(x), &s[0], &c[0]);
  polytrig_reduced_f16_sincos(__high2float(x), &s[1], &c[1]);
  *sine = __floats2half2_rn(s[0], s[1]);
  *cosine = __floats2half2_rn(c[0], c[1]);
}

POLYTRIG_DEVICE void f16_sincos(__half2 x, __half2 *sine, __half2 *cosine) {
  const __half2 beyond = polytrig_beyondh(x, __float2half2_rn(0x1p+5f));
  polytrig_fast_f16_sincos(x, sine, cosine);
  if (polytrig_bitsh(beyond) == 0u) return;
  __half2 s, c;
  polytrig_fallback_f16_sincos(x, &s, &c);
  *sine = polytrig_select_by_bit0h(*sine, s, beyond);
  *cosine = polytrig_select_by_bit0h(*cosine, c, beyond);
}

#endif
// clang-format on
