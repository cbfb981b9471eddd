// Compares an f32 function with the reference at every float of a block. POLYTRIG_SUBJECT is a
// Subject, and POLYTRIG_FOLLOWS_ORDER says whether to record the order of the results too.
#include "kernels/verify/skeletons/evaluate.cu"
#include "kernels/verify/skeletons/reference.cuh"

namespace polytrig::kernels::sweep {

constexpr unsigned kMagnitudeMask = 0x7fffffff;
constexpr auto kSubject = static_cast<Subject>(POLYTRIG_SUBJECT);

SWEEP_INLINE double larger(double a, double b) { return a > b ? a : b; }

/// Adds the results at one input to the block's checksum and largest magnitude.
SWEEP_INLINE void record(unsigned bits, const float* results, unsigned& checksum,
                         unsigned& magnitude_bits) {
  for (int r = 0; r < kResults; ++r) {
    const auto result_bits = same_bits<unsigned>(results[r]);
    const unsigned magnitude = result_bits & kMagnitudeMask;
    checksum += fingerprint(bits + r, result_bits);
    magnitude_bits = magnitude > magnitude_bits ? magnitude : magnitude_bits;
  }
}

template <Kind kind>
SWEEP_INLINE void compare(const Piece& piece, unsigned bits, int r, float result, double& absolute,
                          double& ulps, double& relative) {
  if constexpr (kind == kFixed) {
    const bool is_right = piece.high != piece.high ? result != result : result == piece.high;
    absolute = larger(absolute, is_right ? 0 : 1);
  } else {
    double expected = expected_value<kind>(kSubject, piece, bits, r);
    double error = fabs(result - expected);
#ifdef POLYTRIG_RATIO_ERROR
    const double slack = slack_at(piece, bits, POLYTRIG_RATIO_ERROR);
    error += slack;
    expected = larger(expected - slack, 0);
#endif
    absolute = larger(error, absolute);
    ulps = larger(in_metric(1, error, expected), ulps);
    if (POLYTRIG_METRICS > 2) relative = larger(in_metric(2, error, expected), relative);
  }
}

#ifdef __CUDACC_RTC__

/// Threads share a block. Errors are not negative, so they order as their bits do.
template <Kind kind>
SWEEP_INLINE void sweep_block(const Piece& piece, const Block& block, BlockResult& result) {
  double errors[3] = {0, 0, 0};
  unsigned checksum = 0;
  unsigned magnitude_bits = 0;
  unsigned highest = 0, lowest = 0, turns = 0;
  for (unsigned i = threadIdx.x; i < block.count; i += blockDim.x) {
    const unsigned bits = block.first_bits + i;
    float results[kResults];
    call(same_bits<float>(bits), results);
    record(bits, results, checksum, magnitude_bits);
    for (int r = 0; r < kResults; ++r)
      compare<kind>(piece, bits, r, results[r], errors[0], errors[1], errors[2]);
    if (!POLYTRIG_FOLLOWS_ORDER) continue;
    float next[kResults];
    call(same_bits<float>(i + 1 < block.count ? bits + 1 : bits), next);
    for (int r = 0; r < kResults; ++r) {
      const unsigned rank = rank_of(results[r]);
      highest = max(highest, rank);
      lowest = max(lowest, ~rank);
      turns |= turn_between(rank, rank_of(next[r])) << 2 * r;
      if (i == 0) result.first[r] = rank;
      if (i + 1 == block.count) result.last[r] = rank;
    }
  }
  if (POLYTRIG_FOLLOWS_ORDER) {
    atomicMax(&result.highest, highest);
    atomicMax(&result.lowest, lowest);
    atomicOr(&result.turns, turns);
  }
  for (int metric = 0; metric < POLYTRIG_METRICS; ++metric) {
    atomicMax(reinterpret_cast<unsigned long long*>(&result.errors[metric]),
              same_bits<unsigned long long>(errors[metric]));
  }
  atomicMax(&result.magnitude_bits, magnitude_bits);
  atomicAdd(&result.checksum, checksum);
}

#else

/// Floats go through the function, and then through the reference, in runs that stay in the cache.
constexpr unsigned kRunLength = 1024;

/// No run straddles the header's range check, which is at a power of two. The loop's bounds show
/// the compiler on which side this one lies, so that it drops the branch and vectorises the rest.
template <bool fast, unsigned sign>
void call_run(unsigned first_bits, unsigned count, float (*__restrict results)[kRunLength],
              BlockResult& result) {
  constexpr unsigned kLimit = POLYTRIG_FAST_BITS;
  const unsigned first = first_bits & kMagnitudeMask;
  const unsigned last = (first + count - 1) & kMagnitudeMask;
  unsigned checksum = 0;
  unsigned magnitude_bits = result.magnitude_bits;
  if (fast ? last >= kLimit : first < kLimit) return;
  for (unsigned size = first; size <= last; ++size) {
    float values[kResults];
    call(same_bits<float>(size | sign), values);
    record(size | sign, values, checksum, magnitude_bits);
    for (int r = 0; r < kResults; ++r) results[r][static_cast<long>(size) - first] = values[r];
  }
  result.checksum += checksum;
  result.magnitude_bits = magnitude_bits;
}

void follow_order(const float* values, int count, int r, bool starts_block, BlockResult& result) {
  const unsigned first = rank_of(values[0]);
  if (starts_block) result.first[r] = result.last[r] = first;
  unsigned highest = first, least = first, turns = turn_between(result.last[r], first);
  for (int i = 1; i < count; ++i) {
    const unsigned rank = rank_of(values[i]);
    highest = rank > highest ? rank : highest;
    least = rank < least ? rank : least;
    turns |= turn_between(rank_of(values[i - 1]), rank);
  }
  if (highest > result.highest) result.highest = highest;
  if (~least > result.lowest) result.lowest = ~least;
  result.turns |= turns << 2 * r;
  result.last[r] = rank_of(values[count - 1]);
}

template <Kind kind>
void sweep_block(const Piece piece, const Block& block, BlockResult& result) {
  // Each lane keeps its own maxima: compilers do not vectorise a maximum without fast math.
  constexpr int kLanes = 32;
  double absolute[kLanes] = {};
  double ulps[kLanes] = {};
  double relative[kLanes] = {};
  float results[kResults][kRunLength];
  const bool fast = (block.first_bits & kMagnitudeMask) < POLYTRIG_FAST_BITS;
  const auto run = block.first_bits > kMagnitudeMask
                       ? (fast ? call_run<true, ~kMagnitudeMask> : call_run<false, ~kMagnitudeMask>)
                       : (fast ? call_run<true, 0> : call_run<false, 0>);
  for (unsigned done = 0; done < block.count; done += kRunLength) {
    const int count = block.count - done < kRunLength ? block.count - done : kRunLength;
    const unsigned first_bits = block.first_bits + done;
    run(first_bits, count, results, result);
    for (int r = 0; r < kResults && POLYTRIG_FOLLOWS_ORDER; ++r) {
      follow_order(results[r], count, r, done == 0, result);
    }

    const auto compare_lanes = [&](int first, int lanes) __attribute__((always_inline)) {
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane) {
        const int i = first + lane;
        for (int r = 0; r < kResults; ++r) {
          compare<kind>(piece, first_bits + i, r, results[r][i], absolute[lane], ulps[lane],
                        relative[lane]);
        }
      }
    };
    int first = 0;
    for (; first + kLanes <= count; first += kLanes) compare_lanes(first, kLanes);
    for (; first < count; ++first) compare_lanes(first, 1);
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    result.errors[0] = larger(absolute[lane], result.errors[0]);
    result.errors[1] = larger(ulps[lane], result.errors[1]);
    result.errors[2] = larger(relative[lane], result.errors[2]);
  }
}

#endif

SWEEP_INLINE void sweep_any_block(const Piece* pieces, const Block& block, BlockResult& result) {
  const Piece piece = pieces[block.piece];
  if (piece.kind == kFixed) {
    sweep_block<kFixed>(piece, block, result);
  } else if constexpr (kSubject >= kInterpolated) {
    sweep_block<kInterpolant>(piece, block, result);
  } else if (piece.kind == kSmallAngle) {
    sweep_block<kSmallAngle>(piece, block, result);
  } else {
    sweep_block<kAngle>(piece, block, result);
  }
}

// The results must start as zeros.
#ifdef __CUDACC_RTC__
extern "C" __global__ void polytrig_sweep(const Piece* pieces, const Block* blocks,
                                          BlockResult* results) {
  sweep_any_block(pieces, blocks[blockIdx.x], results[blockIdx.x]);
}
#else
extern "C" void polytrig_sweep(const Piece* pieces, const Block* block, BlockResult* result) {
  sweep_any_block(pieces, *block, *result);
}
#endif

}  // namespace polytrig::kernels::sweep
