// The sum in float64, by the math library and with exact products. It shares no arithmetic with the
// operator that it checks, and its own error is about 1e-15.
#pragma once

#include <complex>
#include <vector>

#include "apps/sum/request.hpp"
#include "polytrig/progress.hpp"

namespace polytrig::apps::sum {

/// These rows of the result, as [row][column].
std::vector<std::complex<double>> exact_rows(const Input& input, const Definition& definition,
                                             const std::vector<int>& rows,
                                             const Progress& progress = ignore_progress);

}  // namespace polytrig::apps::sum
