// The phasor stage of cpu/tile.hpp, for a path that is not compiled into the library.
#include "generated/function.hpp"

namespace polytrig::fourier_sum {

extern "C" double units_per_turn() { return Function::kUnitsPerTurn; }

extern "C" void phasors(const float* __restrict phases, float* __restrict cosines,
                        float* __restrict sines, int count) {
  for (int i = 0; i < count; ++i) {
    float sine;
    float cosine;
    Function::sincos(phases[i], &sine, &cosine);
    sines[i] = sine;
    cosines[i] = cosine;
  }
}

}  // namespace polytrig::fourier_sum
