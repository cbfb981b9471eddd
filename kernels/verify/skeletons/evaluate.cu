// Calls the function under test at listed inputs. Compiled for the GPU and for the host, with
// POLYTRIG_CALLEE, POLYTRIG_REAL and POLYTRIG_RESULTS defined.
#include "polytrig_subject.h"

namespace polytrig::kernels::sweep {

#ifdef __CUDACC_RTC__
#define SUBJECT_INLINE __device__ __forceinline__
#else
#define SUBJECT_INLINE inline __attribute__((always_inline))
#endif

constexpr int kResults = POLYTRIG_RESULTS;

SUBJECT_INLINE void call(POLYTRIG_REAL x, POLYTRIG_REAL* results) {
#if defined(POLYTRIG_RATIO_ERROR)
  // x is the ratio of atan2's arguments.
  results[0] = ::POLYTRIG_CALLEE(fabs(x), copysign(POLYTRIG_REAL{1}, x));
  results[1] = ::POLYTRIG_CALLEE(1, x);
#elif POLYTRIG_RESULTS == 2
  ::POLYTRIG_CALLEE(x, results, results + 1);
#else
  results[0] = ::POLYTRIG_CALLEE(x);
#endif
}

/// Result r of input i goes to results[r * count + i].
SUBJECT_INLINE void evaluate_one(const double* inputs, unsigned count, unsigned i,
                                 double* results) {
#ifdef POLYTRIG_PAIRS
  // The input passes through both lanes, beside an unrelated one. If they disagree it has no value.
  const float x = static_cast<float>(inputs[i]);
  const float other = static_cast<float>(inputs[(i * 7919ULL + 1) % count]);
  __half2 in_low[kResults];
  __half2 in_high[kResults];
  call(__floats2half2_rn(x, other), in_low);
  call(__floats2half2_rn(other, x), in_high);
  for (int r = 0; r < kResults; ++r) {
    const float low = __low2float(in_low[r]);
    const float high = __high2float(in_high[r]);
    results[r * count + i] = low == high || high != high ? high : nan("");
  }
#else
  POLYTRIG_REAL values[kResults];
  call(static_cast<POLYTRIG_REAL>(inputs[i]), values);
  for (int r = 0; r < kResults; ++r) results[r * count + i] = values[r];
#endif
}

#ifdef POLYTRIG_RATIO_ERROR
/// Pair i is inputs[2i] and inputs[2i + 1].
SUBJECT_INLINE double evaluate_pair(const double* inputs, unsigned i) {
  return ::POLYTRIG_CALLEE(static_cast<POLYTRIG_REAL>(inputs[2 * i]),
                           static_cast<POLYTRIG_REAL>(inputs[2 * i + 1]));
}

#ifdef __CUDACC_RTC__
extern "C" __global__ void polytrig_evaluate_pairs(const double* inputs, unsigned count,
                                                   double* results) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) results[i] = evaluate_pair(inputs, i);
}
#else
extern "C" void polytrig_evaluate_pairs(const double* inputs, unsigned count, double* results) {
  for (unsigned i = 0; i < count; ++i) results[i] = evaluate_pair(inputs, i);
}
#endif
#endif

#ifdef __CUDACC_RTC__
extern "C" __global__ void polytrig_evaluate(const double* inputs, unsigned count,
                                             double* results) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) evaluate_one(inputs, count, i, results);
}
#else
extern "C" void polytrig_evaluate(const double* inputs, unsigned count, double* results) {
  for (unsigned i = 0; i < count; ++i) evaluate_one(inputs, count, i, results);
}
#endif

}  // namespace polytrig::kernels::sweep
