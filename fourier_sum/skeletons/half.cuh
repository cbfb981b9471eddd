// Pairs of halves and the tensor-core product, in PTX: NVRTC would need a path to cuda_fp16.h.
#pragma once

namespace polytrig::fourier_sum {

using Half2 = unsigned;

__device__ inline Half2 pack(float low, float high) {
  Half2 pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

__device__ inline float2 unpack(Half2 pair) {
  float2 values;
  asm("{.reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
      : "=f"(values.x), "=f"(values.y)
      : "r"(pair));
  return values;
}

__device__ inline float round_to_half(float value) { return unpack(pack(value, 0.0F)).x; }

/// Both halves become the low one or the high one. As a factor this costs no instruction.
__device__ inline Half2 both_low(Half2 pair) {
  asm("{.reg .f16 l, h; mov.b32 {l, h}, %0; mov.b32 %0, {l, l};}" : "+r"(pair));
  return pair;
}

__device__ inline Half2 both_high(Half2 pair) {
  asm("{.reg .f16 l, h; mov.b32 {l, h}, %0; mov.b32 %0, {h, h};}" : "+r"(pair));
  return pair;
}

__device__ inline Half2 mul2(Half2 a, Half2 b) {
  asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ inline Half2 fma2(Half2 a, Half2 b, Half2 c) {
  asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}

/// Four bytes out of the eight of `a` and `b`, one for each hex digit of the selector. A digit from
/// 8 up gives eight copies of that byte's top bit.
template <unsigned kSelector>
__device__ unsigned permute(unsigned a, unsigned b) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "n"(kSelector));
  return a;
}

/// Returns a b + c for a 16 x 16 matrix a and a 16 x 8 matrix b of halves, spread over a warp.
/// With g = lane / 4 and t = lane % 4, and p for the columns 2t and 2t + 1, a lane holds
///   a.x: row g, p    a.y: row g + 8, p    a.z: row g, p + 8    a.w: row g + 8, p + 8
///   b.x: rows p of column g               b.y: rows p + 8 of column g
///   c.x, c.y: row g, p                    c.z, c.w: row g + 8, p
__device__ inline float4 mma(uint4 a, uint2 b, float4 c) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(c.x), "+f"(c.y), "+f"(c.z), "+f"(c.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  return c;
}

}  // namespace polytrig::fourier_sum
