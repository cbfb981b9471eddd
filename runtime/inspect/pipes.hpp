// The execution units of a multiprocessor, and which of them takes an opcode.
#pragma once

#include <string_view>

namespace polytrig::runtime {

/// Architectures differ in how they share hardware among these: from sm_86 on, fp16 runs on the
/// FMA units.
enum class Pipe {
  fma,      ///< Float adds and multiplies, and integer multiplies.
  alu,      ///< Integer adds, logic, shifts, comparisons, selections and moves.
  sfu,      ///< Special functions and most conversions. Nsight Compute calls it XU.
  fp16,     ///< Arithmetic on pairs of halves.
  fp64,     ///< Arithmetic on doubles.
  tensor,   ///< Matrix products.
  memory,   ///< Loads, stores, atomics, shuffles and textures.
  uniform,  ///< Work that is done once for a whole warp.
  control,  ///< Branches, barriers and special registers.
  other,    ///< Opcodes that are not known here.
};

std::string_view to_string(Pipe pipe);

/// `opcode` may have modifiers, as in MUFU.SIN.
Pipe pipe_of(std::string_view opcode);

/// MUFU for MUFU.SIN.
std::string_view base_opcode(std::string_view opcode);

}  // namespace polytrig::runtime
