// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate sincos --max-error 1e-4 --range 1:100 --mix --name f32_sincos
// Name:          f32_sincos
// Function:      sincos
// Type:          f32
// Unit:          radians
// Domain:        1 to 100
// Range check:   none; no check is emitted, and outside the domain nothing is promised
// Budget:        0.0001 absolute
// Worst error:   6.91462e-05 absolute at x = 98.80179 (0x1.8b3508p+6)
// Worst ULP:     7.43812e+09 ULP at x = 4.712389 (0x1.2d97c8p+2)
// Does not hold: |result| <= 1
// Operations:    12
// Method:        degree 5/6, half period
// Check:         exhaustive, 55050241 inputs
// Checksum:      0xf1a74a31
// Constants:     26c6c84b6981df29
// Compiles as:   C99, C++17 and CUDA

#ifndef POLYTRIG_f32_sincos_3abdf01e83dab675
#define POLYTRIG_f32_sincos_3abdf01e83dab675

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

POLYTRIG_INLINE void f32_sincos(float x, float *sine, float *cosine) {
  // Adding a constant whose last bit is one period rounds to whole periods.
  const float count = polytrig_fmaf(x, 0x1.45f306p-2f, 0x1.8p+23f);
  const float n = polytrig_addf(count, -0x1.8p+23f);
  const float r1 = polytrig_fmaf(n, -0x1.921fb6p+1f, x);
  // An odd number of half turns negates the result.
  const float r2 = polytrig_negate_if_bit0f(r1, count);
  const float square = polytrig_mulf(r2, r2);
  const float s1 = polytrig_fmaf(0x1.ec9ca8p-8f, square, -0x1.53501ep-3f);
  const float s2 = polytrig_fmaf(s1, square, 0x1.ffd8d4p-1f);
  const float s3 = polytrig_mulf(s2, r2);
  const float c1 = polytrig_fmaf(-0x1.4d3e8ap-10f, square, 0x1.53de44p-5f);
  const float c2 = polytrig_fmaf(c1, square, -0x1.ffe912p-2f);
  const float c3 = polytrig_fmaf(c2, square, 0x1.ffff2p-1f);
  // An odd number of half turns negates the result.
  const float c4 = polytrig_negate_if_bit0f(c3, count);
  *sine = s3;
  *cosine = c4;
}

#ifdef __CUDACC__
POLYTRIG_DEVICE void polytrig_sfu_f32_sincos(float x, float *sine, float *cosine) {
  const float s = __sinf(x);
  const float c = __cosf(x);
  *sine = s;
  *cosine = c;
}

// For an unrolled loop, with its index as `slot`: of each 2 calls, 1 go to the
// special-function unit and one to the polynomial, and the two pipes work at once. The error
// of the former is not checked here; NVIDIA documents 3.76e-05 on this domain.
POLYTRIG_DEVICE void f32_sincos_mixed(float x, int slot, float *sine, float *cosine) {
  return slot % 2 == 1 ? f32_sincos(x, sine, cosine) : polytrig_sfu_f32_sincos(x, sine, cosine);
}
#endif

#endif
// clang-format on
