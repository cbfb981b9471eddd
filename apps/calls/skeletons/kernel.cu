// The loops in which every contender is timed, on the GPU and on the host. generated/callee.h
// defines Real, kResults, the shape, the mode and POLYTRIG_CALL.
#ifndef __CUDACC_RTC__
#include <math.h>
#include <string.h>
#endif

#include "apps/calls/skeletons/arguments.cuh"
#include "generated/callee.h"

#ifdef __CUDACC__
#define CALLS_INLINE __device__ __forceinline__
#define CALLS_UNROLL _Pragma("unroll")
#define CALLS_ROLLED _Pragma("unroll 1")
#else
#define CALLS_INLINE inline __attribute__((always_inline))
#define CALLS_UNROLL
#define CALLS_ROLLED
#endif

namespace polytrig::apps::calls {

constexpr int kWords = sizeof(Real) / sizeof(unsigned);
constexpr int kVectorReals = kVectorBytes / sizeof(Real);

struct alignas(kVectorBytes) Vector {
  Real reals[kVectorReals];
};

/// `slot` is the call's place in the unrolled loop. `other` is atan2's second argument: the chain's
/// previous input, or in an array the other of two neighbours.
CALLS_INLINE void call(Real x, [[maybe_unused]] Real other, [[maybe_unused]] float c,
                       [[maybe_unused]] int slot, Real* y) {
  POLYTRIG_CALL;
}

/// The sum of the results' bits. An integer sum is exact, so the host can check it to the bit. It
/// cannot fuse with the function's last multiply, and a GPU adds two terms in one instruction.
CALLS_INLINE unsigned checksum_of(const Real* results) {
  unsigned words[kResults * kWords];
  memcpy(words, results, sizeof(words));
  unsigned sum = 0;
  for (const unsigned word : words) sum += word;
  return sum;
}

/// Returns `x`, but makes it depend on `zero`, so that whatever uses it must wait for that.
CALLS_INLINE Real after(Real x, unsigned zero) {
  unsigned words[kWords];
  memcpy(words, &x, sizeof(x));
  words[0] |= zero;
  memcpy(static_cast<void*>(&x), words, sizeof(x));
  return x;
}

/// Compute-bound: each chain walks up from its own first input, and memory is not touched.
CALLS_INLINE void walk_chains(const KernelArguments& arguments, unsigned thread) {
  Real step;
  memcpy(static_cast<void*>(&step), &arguments.step, sizeof(step));
  Real x[kChains];
  for (int j = 0; j < kChains; ++j) {
    x[j] = static_cast<const Real*>(arguments.input)[thread * kChains + j];
  }
  unsigned checksum = 0;
  unsigned last = 0;
  CALLS_ROLLED
  for (unsigned round = arguments.rounds; round > 0; --round) {
    CALLS_UNROLL
    for (int i = 0; i < kUnroll; ++i) {
      CALLS_UNROLL
      for (int j = 0; j < kChains; ++j) {
        const Real previous = x[j];
        x[j] += step;
        Real y[kResults];
        call(kWaitsForResult ? after(x[j], last & arguments.zero) : x[j], previous,
             arguments.constant, i * kChains + j, y);
        last = checksum_of(y);
        checksum += last;
      }
    }
  }
  static_cast<unsigned*>(arguments.output)[thread] = checksum;
}

/// Memory-bound: one call for each element of an array. Each result has an array of its own.
CALLS_INLINE void stream_array(const KernelArguments& arguments, unsigned thread) {
  const unsigned first = thread / kThreads * (kThreads * kUnroll) + thread % kThreads;
  Vector x[kUnroll];
  CALLS_UNROLL
  for (int i = 0; i < kUnroll; ++i) {
    x[i] = static_cast<const Vector*>(arguments.input)[first + i * kThreads];
  }
  CALLS_UNROLL
  for (int i = 0; i < kUnroll; ++i) {
    Vector results[kResults];
    CALLS_UNROLL
    for (int j = 0; j < kVectorReals; ++j) {
      Real y[kResults];
      call(x[i].reals[j], x[i].reals[j ^ 1], arguments.constant, i * kVectorReals + j, y);
      for (int r = 0; r < kResults; ++r) results[r].reals[j] = y[r];
    }
    for (int r = 0; r < kResults; ++r) {
      static_cast<Vector*>(
          arguments.output)[r * arguments.threads * kUnroll + first + i * kThreads] = results[r];
    }
  }
}

CALLS_INLINE void timed_work(const KernelArguments& arguments, unsigned thread) {
  if constexpr (kStreams) {
    stream_array(arguments, thread);
  } else {
    walk_chains(arguments, thread);
  }
}

/// One call for each thread, with the slots in the order of walk_chains.
CALLS_INLINE void evaluate(const KernelArguments& arguments, unsigned thread) {
  Real y[kResults];
  const Real* input = static_cast<const Real*>(arguments.input);
  call(input[thread], input[kTakesPair ? thread ^ 1 : thread], arguments.constant,
       thread % (kChains * kUnroll), y);
  for (int r = 0; r < kResults; ++r) {
    static_cast<Real*>(arguments.output)[r * arguments.threads + thread] = y[r];
  }
}

#ifdef __CUDACC__
extern "C" __global__ void POLYTRIG_LAUNCH_BOUNDS polytrig_timed(KernelArguments arguments) {
  timed_work(arguments, blockIdx.x * kThreads + threadIdx.x);
}

extern "C" __global__ void polytrig_single(KernelArguments arguments) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread < arguments.threads) evaluate(arguments, thread);
}
#else
extern "C" void polytrig_timed(KernelArguments arguments) {
  for (unsigned thread = 0; thread < arguments.threads; ++thread) timed_work(arguments, thread);
}

extern "C" void polytrig_single(KernelArguments arguments) {
  for (unsigned thread = 0; thread < arguments.threads; ++thread) evaluate(arguments, thread);
}
#endif

}  // namespace polytrig::apps::calls
