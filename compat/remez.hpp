// The names that release 0.1 had in remez/, for programs that were written against it.
#pragma once

#include "polytrig/error.hpp"
#include "polytrig/expression.hpp"
#include "polytrig/fit.hpp"

namespace polytrig::remez {

using namespace polytrig;

using Format = CoefficientFormat;
using Method = FitMethod;
using Problem = FitProblem;

}  // namespace polytrig::remez
