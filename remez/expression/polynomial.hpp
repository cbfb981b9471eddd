// Polynomials at the working precision.
#pragma once

#include <span>
#include <vector>

#include "remez/expression/real.hpp"

namespace polytrig::remez {

/// Element k multiplies x^k.
using Polynomial = std::vector<Real>;

/// The sum of coefficients[k] * x^(powers[k] - powers[0]). The powers ascend.
Real horner(std::span<const Real> coefficients, std::span<const int> powers, const Real& x);

/// True proves that no root, real or complex, is within `radius` of `centre`. The proof allows for
/// a few rounding errors in each coefficient and in the disc.
bool has_no_root_near(Polynomial polynomial, const Real& centre, const Real& radius);

}  // namespace polytrig::remez
