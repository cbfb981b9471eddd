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

/// The spellings on the command line and in JSON, in the order of the enumerators.
inline const std::vector<std::string> kFitFormatNames = {"real", "f64", "f32", "f16"};
inline const std::vector<std::string> kFitMethodNames = {"remez", "chebyshev", "taylor"};

std::string fit_text(const FitResults& results);
std::string fit_json(const FitResults& results);
std::string fit_csv(const FitResults& results, int points);

/// For C99, C++17 and CUDA. The results are in a machine format and `name` is an identifier.
std::string fit_header(const FitResults& results, const std::string& name);

}  // namespace polytrig::cli
