// The forms in which `polytrig fit` writes its results.
#pragma once

#include <string>
#include <vector>

#include "polytrig/fit.hpp"

namespace polytrig::cli {

/// One problem, fitted at one degree or several.
struct FitResults {
  FitProblem problem;
  std::vector<Fit> fits;
};

std::string fit_text(const FitResults& results);
std::string fit_json(const FitResults& results);
std::string fit_csv(const FitResults& results, int points);

/// For C99, C++17 and CUDA. The results are in a machine format and `name` is an identifier.
std::string fit_header(const FitResults& results, const std::string& name);

}  // namespace polytrig::cli
