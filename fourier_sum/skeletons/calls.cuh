// A float path adds weight * e^(i phase) to a sum, given the phase in units of 1 / kUnitsPerTurn.
// This one calls a function; the table in table.cuh is the other.
#pragma once

#include "fourier_sum/skeletons/worker.cuh"

namespace polytrig::fourier_sum {

template <class Function>
struct Calls {
  static constexpr double kUnitsPerTurn = Function::kUnitsPerTurn;
  static constexpr int kTableBytes = 0;

  static __device__ void fill_table(char* /*table*/) {}

  static __device__ void add(const char* /*table*/, float phase, float weight, float2& sum) {
    float sine;
    float cosine;
    Function::sincos(phase, &sine, &cosine);
    sum.x = fmaf(weight, cosine, sum.x);
    sum.y = fmaf(weight, sine, sum.y);
  }
};

}  // namespace polytrig::fourier_sum
