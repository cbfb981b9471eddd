// What can be said about a problem before solving it.
#pragma once

#include "polytrig/fit.hpp"

namespace polytrig::remez {

/// The problem with its powers in order, the fixed ones among them, and the fixed coefficients
/// rounded to its format. Throws InputError.
FitProblem checked(FitProblem problem);

/// The bits that the linear systems of a checked problem need, however large its error is.
int conditioning_bits(const FitProblem& problem);

/// At least so many bits, in whole 64-bit words.
int whole_words(double bits);

}  // namespace polytrig::remez
