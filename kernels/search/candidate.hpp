// A candidate is a form with its polynomials, and what is known of its error.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/families/program_form.hpp"
#include "kernels/search/repairs.hpp"
#include "kernels/search/sample_score.hpp"

namespace polytrig::kernels {

struct Candidate {
  std::shared_ptr<const ProgramForm> form;
  std::vector<Polynomial> polynomials;
  bool clamped = false;  ///< Its results are held to [-1, 1].
  Score score;
  Repairs repairs;
};

Program program_of(const Candidate& candidate);

/// As in "degree 5/6, half period in 2 parts".
std::string describe(const Candidate& candidate);

/// The largest error of its polynomials in exact arithmetic, in the units of `metric` for `type`.
double truncation_error(const Candidate& candidate, ErrorMetric metric, Type type);

}  // namespace polytrig::kernels
