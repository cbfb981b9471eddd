// Counts the runs of each call, and records the range of its arguments.

// A key is a double, mapped to an unsigned integer of the same order so that atomicMax applies.
struct polytrig_tally {
  unsigned long long runs, not_finite, greatest_key, inverted_least_key;
};

// Blocks are spread over several tallies, so that they seldom queue for one address.
__device__ polytrig_tally polytrig_tallies[POLYTRIG_CALLS][POLYTRIG_TALLIES];

static __device__ void polytrig_record(int call, double x, bool counts) {
  polytrig_tally* tally =
      &polytrig_tallies[call][(blockIdx.x + 17 * blockIdx.y) % POLYTRIG_TALLIES];
  if (counts) atomicAdd(&tally->runs, 1ull);
  const unsigned long long bits = __double_as_longlong(x);
  const unsigned long long sign = 1ull << 63;
  if ((bits & ~sign) >= 0x7ffull << 52) {
    tally->not_finite = 1;
    return;
  }
  // Most calls only read, and so do not queue for the atomic unit.
  const unsigned long long key = (bits & sign) != 0 ? ~bits : bits | sign;
  const volatile polytrig_tally* seen = tally;
  if (key > seen->greatest_key) atomicMax(&tally->greatest_key, key);
  if (~key > seen->inverted_least_key) atomicMax(&tally->inverted_least_key, ~key);
}
