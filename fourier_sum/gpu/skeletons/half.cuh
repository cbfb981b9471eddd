// Pairs of halves, in PTX: NVRTC would need a path to cuda_fp16.h.
#pragma once

namespace polytrig::fourier_sum {

using Half2 = unsigned;

__device__ inline Half2 pack_halves(float low, float high) {
  Half2 pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

__device__ inline float2 unpack_halves(Half2 pair) {
  float2 values;
  asm("{.reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
      : "=f"(values.x), "=f"(values.y)
      : "r"(pair));
  return values;
}

__device__ inline float round_to_half(float value) {
  return unpack_halves(pack_halves(value, 0.0F)).x;
}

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

/// Four floats of 8 bits, from the lowest byte up. Each has 4 significant bits, and is below 448.
__device__ inline unsigned pack_bytes(float a, float b, float c, float d) {
  unsigned word;
  asm("{.reg .b16 l, h; cvt.rn.satfinite.e4m3x2.f32 l, %2, %1;"
      " cvt.rn.satfinite.e4m3x2.f32 h, %4, %3; mov.b32 %0, {l, h};}"
      : "=r"(word)
      : "f"(a), "f"(b), "f"(c), "f"(d));
  return word;
}

/// Four bytes out of the eight of `a` and `b`, one for each hex digit of the selector. A digit from
/// 8 up gives eight copies of that byte's top bit.
template <unsigned kSelector>
__device__ unsigned permute(unsigned a, unsigned b) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "n"(kSelector));
  return a;
}

}  // namespace polytrig::fourier_sum
