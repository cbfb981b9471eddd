// Weighted sums on the ordinary pipes, and the paths that feed them. Such a path has:
//
//   Real                       float or double, for its phase, its result and the sums
//   kUnitsPerTurn              the unit of its phase
//   kTableBytes, fill_table()
//   at(table, phase)           the Phasor
#pragma once

#include "fourier_sum/gpu/skeletons/inputs.cuh"

namespace polytrig::fourier_sum {

/// exp(i phase) = gain (cos + i sin). A real weight takes the gain in one multiplication.
template <class Real>
struct Phasor {
  Real cos, sin;
  Real gain = 1;
};

/// A path that calls one of functions.cuh.
template <class Function>
struct Calls {
  using Real = float;
  static constexpr double kUnitsPerTurn = Function::kUnitsPerTurn;
  static constexpr int kTableBytes = 0;

  static __device__ void fill_table(char* /*table*/) {}

  static __device__ Phasor<float> at(const char* /*table*/, float phase) {
    Phasor<float> phasor;
    Function::sincos(phase, &phasor.sin, &phasor.cos);
    return phasor;
  }
};

/// A float phase is in the path's unit already.
template <class Path>
__device__ Phasor<float> phasor_at(const char* table, float phase) {
  return Path::at(table, phase);
}

/// A double phase is in turns. For a float path, whole turns are dropped while it is a double.
template <class Path>
__device__ Phasor<typename Path::Real> phasor_at(const char* table, double turns) {
  if constexpr (sizeof(typename Path::Real) == sizeof(double)) {
    return Path::at(table, turns);
  } else {
    const double fraction = turns - (__dadd_rn(turns, kDoubleMagic) - kDoubleMagic);
    return Path::at(table, static_cast<float>(fraction * Path::kUnitsPerTurn));
  }
}

/// Squared weights are real. That saves two operations a pair, which a dither would cost again.
constexpr bool kDithersPhasors = !kSquaresWeights;

template <class Real>
using Weight = Either<kDithersPhasors, Complex<Real>, Real>;

/// Calls store(column, weight) with each of a sample's weights, turned back by its dither.
template <class Real, class Store>
__device__ void pack_weights(const Sample& sample, double dither_turns, Store store) {
  const Complex<Real> back = unit_vector<Real>(-dither_turns);
#pragma unroll 4
  for (int column = 0; column < kColumns; ++column) {
    if constexpr (kDithersPhasors) {
      store(column, sample.weight<Real>(column) * back);
    } else {
      store(column, sample.weight<Real>(column).re);
    }
  }
}

template <class Real>
__device__ void add_term(Complex<Real>& sum, Real weight, Phasor<Real> phasor) {
  weight *= phasor.gain;
  sum = {fma(weight, phasor.cos, sum.re), fma(weight, phasor.sin, sum.im)};
}

template <class Real>
__device__ void add_term(Complex<Real>& sum, Complex<Real> weight, Phasor<Real> phasor) {
  const Real cos = phasor.gain * phasor.cos;
  const Real sin = phasor.gain * phasor.sin;
  sum = {fma(weight.re, cos, fma(-weight.im, sin, sum.re)),
         fma(weight.im, cos, fma(weight.re, sin, sum.im))};
}

}  // namespace polytrig::fourier_sum
