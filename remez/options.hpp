// The options of a fit, for `polytrig fit` and for configs of the solver.
#pragma once

#include <array>

#include "polytrig/fit.hpp"
#include "support/options.hpp"

namespace polytrig {

constexpr auto spellings(CoefficientFormat) { return std::array{"real", "f64", "f32", "f16"}; }
constexpr auto spellings(FitMethod) { return std::array{"remez", "chebyshev", "taylor"}; }
constexpr auto spellings(Basis) { return std::array{"full", "odd", "even"}; }

/// All of a problem but its function and its powers, which callers choose in several ways.
Options fit_options(FitProblem& problem);

/// Reads a list such as "1,3,5". Throws InputError.
std::vector<int> parse_powers(std::string_view list);

/// `basis` is the numerator's. An odd or an even function has an even denominator.
void set_denominator_degree(FitProblem& problem, int degree, Basis basis);

}  // namespace polytrig
