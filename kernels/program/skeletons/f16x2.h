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
