// What the float64 references of the CPU and the GPU share. They share no arithmetic with the
// methods that they check.
#pragma once

#include "fourier_sum/skeletons/arguments.cuh"

#ifdef __CUDACC__
#define MRIQ_REFERENCE __device__ inline
#else
#include <cmath>
#define MRIQ_REFERENCE inline
#endif

namespace polytrig::apps::mriq {

using fourier_sum::InputArrays;

/// k x less its whole turns. The product's rounding error is added back, so that a large phase is
/// as accurate as a small one.
MRIQ_REFERENCE double part_turn(double k, double x) {
#ifdef __CUDACC__
  // A plain product could be fused with the subtraction, and its error would then count twice.
  const double product = __dmul_rn(k, x);
#else
  const double product = k * x;
#endif
  return (product - rint(product)) + fma(k, x, -product);
}

/// `given` is an InputArrays, or its `unrounded`.
template <class Arrays>
MRIQ_REFERENCE double exact_weight(const Arrays& given, int i) {
  const double re = given.phi_re[i];
  const double im = given.phi_im[i];
  return re * re + im * im;
}

template <class Arrays>
MRIQ_REFERENCE double exact_turns(const Arrays& given, int i, double x, double y, double z) {
  return part_turn(given.kx[i], x) + part_turn(given.ky[i], y) + part_turn(given.kz[i], z);
}

}  // namespace polytrig::apps::mriq
