#ifndef POLYTRIG_ADVICE_1
#define POLYTRIG_ADVICE_1
#include <math.h>

#ifdef __CUDACC__
#define POLYTRIG_CALL static __host__ __device__ __forceinline__ __attribute__((unused))
#else
#define POLYTRIG_CALL static inline __attribute__((unused))
#endif

// A function for a short range does not look at its argument, unless one of these is defined.
#if defined(POLYTRIG_TRAP_OUT_OF_RANGE)
#define POLYTRIG_IN_RANGE(test) ((test) || (__trap(), false))
#elif defined(POLYTRIG_ANY_RANGE)  // Outside the range, another function is called.
#define POLYTRIG_IN_RANGE(test) (test)
#else
#define POLYTRIG_IN_RANGE(test) true
#endif
#endif
