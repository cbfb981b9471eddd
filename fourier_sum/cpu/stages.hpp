// The vector loops, compiled ahead of time for several instruction sets.
#pragma once

#include <string_view>

#include "fourier_sum/cpu/method.hpp"
#include "fourier_sum/cpu/tile.hpp"

namespace polytrig::fourier_sum::cpu {

/// AVX2 and AVX-512 give the same bits. On x86-64 the baseline has no FMA, so its bits differ.
enum class InstructionSet { baseline, avx2, avx512 };

std::string_view to_string(InstructionSet set);

/// The widest that this processor has, or a narrower one that $POLYTRIG_CPU_VECTORS names.
InstructionSet best_instruction_set();

/// Real must be the type of the method's phasors.
template <class Real>
Stages<Real> stages_for(const CpuMethod& method, bool has_complex_weights, InstructionSet set);

}  // namespace polytrig::fourier_sum::cpu
