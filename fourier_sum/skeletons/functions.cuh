// Sine and cosine functions, each with the unit of its argument.
#pragma once

#ifdef __CUDACC__
#define FOURIER_SUM_FUNCTION static __device__
#else
#include <cmath>
#define FOURIER_SUM_FUNCTION static
#endif

namespace polytrig::fourier_sum {

constexpr double kTwoPi = 6.283185307179586476925;

/// A generated function.
template <void (*kSincos)(float, float*, float*)>
struct InTurns {
  static constexpr double kUnitsPerTurn = 1;
  FOURIER_SUM_FUNCTION void sincos(float x, float* sine, float* cosine) {
    kSincos(x, sine, cosine);
  }
};

struct Sinf {
  static constexpr double kUnitsPerTurn = kTwoPi;
  FOURIER_SUM_FUNCTION void sincos(float x, float* sine, float* cosine) {
    *sine = sinf(x);
    *cosine = cosf(x);
  }
};

struct Sincosf {
  static constexpr double kUnitsPerTurn = kTwoPi;
  FOURIER_SUM_FUNCTION void sincos(float x, float* sine, float* cosine) {
    sincosf(x, sine, cosine);
  }
};

#ifdef __CUDACC__
struct Sincospif {
  static constexpr double kUnitsPerTurn = 2;
  FOURIER_SUM_FUNCTION void sincos(float x, float* sine, float* cosine) {
    sincospif(x, sine, cosine);
  }
};

struct Sfu {
  static constexpr double kUnitsPerTurn = kTwoPi;
  FOURIER_SUM_FUNCTION void sincos(float x, float* sine, float* cosine) {
    __sincosf(x, sine, cosine);
  }
};
#endif

}  // namespace polytrig::fourier_sum
