// Validates a problem, and estimates the precision that it needs.
#pragma once

#include "polytrig/fit.hpp"

namespace polytrig::remez {

/// The problem with its powers in order, the fixed ones among them, and the fixed coefficients
/// rounded to its format. A denominator has a fixed coefficient that is not 0. Throws InputError.
FitProblem checked(FitProblem problem);

/// The bits that the linear systems of a checked problem need, however large its error is.
int conditioning_bits(const FitProblem& problem);

/// `bits`, rounded up to a multiple of 64.
int whole_words(double bits);

}  // namespace polytrig::remez
