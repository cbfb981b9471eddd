// Quotients, roots and limits: what takes different steps in each type, and on the SFU.
#pragma once

#include <string>
#include <string_view>

#include "kernels/program/program.hpp"

namespace polytrig::kernels {

/// How quotients and roots are found. The SFU's ways need a normal divisor below 2^126, or 2^1022.
enum class Division {
  ieee,
  quick,  ///< By the SFU; for doubles, with one step of Newton's iteration.
  fine,   ///< A quotient is then corrected by its remainder. A root is IEEE's.
};

/// Nothing for IEEE's, or else a clause for a Method line.
std::string describe(Division division);

/// The most by which a quotient or a root is off before its last rounding, relative to it. This is
/// all that proofs assume of the SFU: 1 ULP for a float, as the PTX manual says, and for the seed
/// of a double 2^-18, which is four units in the last place of the format that the manual gives it.
double error_before_rounding(Division division, Type type);

Operand quotient(ProgramBuilder& builder, std::string_view name, Division division, Operand a,
                 Operand b);
Operand square_root(ProgramBuilder& builder, std::string_view name, Division division, Operand a);

/// min(value, limit) and max(value, limit). A `value` that is NaN stays so.
Operand at_most(ProgramBuilder& builder, std::string_view name, Operand value, Operand limit);
Operand at_least(ProgramBuilder& builder, std::string_view name, Operand value, Operand limit);

}  // namespace polytrig::kernels
