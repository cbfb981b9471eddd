// polytrig function header, format 1
// clang-format off
// Command:       polytrig generate 'tanh(x)' --max-error 1e-2 --range -2:2 --type f16x2 --name f16_expression
// Name:          f16_expression
// Function:      tanh(x)
// Type:          f16x2
// Domain:        -2 to 2
// Range check:   none; no check is emitted, and outside the domain nothing is promised
// Budget:        0.01 absolute
// Worst error:   0.00303039 absolute at x = -0.30566406 (-0x1.39p-2)
// Worst ULP:     29.3663 ULP at x = -0.030731201 (-0x1.f78p-6)
// Operations:    5
// Method:        degree 7, no reduction
// Check:         exhaustive, 32770 inputs
// Checksum:      0x95347da7
// Constants:     f66e813cfe707118
// Compiles as:   CUDA only: it uses __half2

#ifndef POLYTRIG_f16_expression_6446baffbce4e8a9
#define POLYTRIG_f16_expression_6446baffbce4e8a9
#ifndef __CUDACC__
#error "f16_expression is CUDA only: it uses __half2"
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

POLYTRIG_DEVICE __half2 f16_expression(__half2 x) {
  const __half2 square = __hmul2(x, x);
  const __half2 p1 = __hfma2(__float2half2_rn(-0x1.564p-8f), square, __float2half2_rn(0x1.dbp-5f));
  const __half2 p2 = __hfma2(p1, square, __float2half2_rn(-0x1.194p-2f));
  const __half2 p3 = __hfma2(p2, square, __float2half2_rn(0x1.f8cp-1f));
  const __half2 p4 = __hmul2(p3, x);
  return p4;
}

#endif
// clang-format on
