#ifndef POLYTRIG_PAYNE_HANEK_1
#define POLYTRIG_PAYNE_HANEK_1
// Payne and Hanek's reduction of |x| >= 1 radians: x is *count - bias quarter turns plus
// *high + *low turns. `words` holds 96 zero bits and then those of 2/pi. Bits that would only add
// whole turns are skipped, and the next 192 are multiplied by the significand.
POLYTRIG_INLINE void polytrig_payne_hanek(double x, const unsigned *words, unsigned bias,
                                          double *count, double *high, double *low) {
  POLYTRIG_AS_WRITTEN
  const unsigned long long bits = polytrig_bits(x);
  const unsigned long long low_half = bits & 0xffffffffu;
  const unsigned long long high_half = (bits >> 32 & 0xfffffu) | 0x100000u;
  const unsigned exponent = (unsigned)(bits >> 52) & 0x7ffu;
  const unsigned skipped = exponent - 981u;
  unsigned long long product[6], carry = 0, window_below = 0;
  double sum, error = 0.0, weight = 0x1p-32;
  int i;
  for (i = 5; i >= 0; --i) {
    const unsigned *word = words + skipped / 32u + i;
    const unsigned long long pair = (unsigned long long)word[0] << 32 | word[1];
    const unsigned long long window = pair << (skipped % 32u) >> 32;
    const unsigned long long first = window * low_half, second = window_below * high_half + carry;
    product[i] = (first + second) & 0xffffffffu;
    carry = (first >> 32) + ((second + (first & 0xffffffffu)) >> 32);
    window_below = window;
  }

  // The top two bits count quarter turns. An eighth of a turn is added, to round them.
  product[0] += 0x20000000u;
  sum = (double)((int)(product[0] & 0x3fffffffu) - 0x20000000) * weight;
  for (i = 1; i < 5; ++i) {
    const double before = sum, term = (double)product[i] * (weight *= 0x1p-32);
    sum = polytrig_add(before, term);
    error = polytrig_add(error, polytrig_add(polytrig_add(before, polytrig_neg(sum)), term));
  }
  product[0] = bits >> 63 != 0u ? 4u - (product[0] >> 30 & 3u) : product[0] >> 30;
  *count = 0x1.8p+52 + (double)(product[0] + bias);
  *high = exponent == 0x7ffu ? polytrig_from_bits(~0ull) : bits >> 63 != 0u ? polytrig_neg(sum) : sum;
  *low = bits >> 63 != 0u ? polytrig_neg(error) : error;
}
#endif
