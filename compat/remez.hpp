// The names that release 0.1 had in remez/, for programs that were written against it.
#pragma once

#include "polytrig/error.hpp"
#include "polytrig/expression.hpp"
#include "polytrig/fit.hpp"

namespace polytrig::remez {

// One by one, so that `using namespace polytrig::remez` brings in no name that it did not before.
using polytrig::Basis;
using polytrig::DoubleDouble;
using polytrig::error_curve;
using polytrig::ErrorPoint;
using polytrig::evaluate_constant;
using polytrig::Expression;
using polytrig::Fit;
using polytrig::fit;
using polytrig::fit_lowest_degree;
using polytrig::kMaxDegree;
using polytrig::parse_range;
using polytrig::powers_up_to;
using polytrig::Range;

using Format = CoefficientFormat;
using Method = FitMethod;
using Problem = FitProblem;

}  // namespace polytrig::remez
