#include "kernels/search/candidate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace polytrig::kernels {

Program program_of(const Candidate& candidate) {
  Program program = candidate.form->assemble(candidate.polynomials);
  if (!candidate.clamped) return program;
  for (Operand& result : program.results) {
    program.steps.push_back({Operation::clamp, {result}, "clamped"});
    result = {.step = static_cast<int>(program.steps.size()) - 1};
  }
  return program;
}

std::string describe(const Candidate& candidate) {
  std::vector<int> degrees(candidate.polynomials.size());
  std::ranges::transform(candidate.polynomials, degrees.begin(), degree_of);
  return fmt::format("{}{}{}",
                     degrees.empty() ? "" : fmt::format("degree {}, ", fmt::join(degrees, "/")),
                     candidate.form->description, candidate.clamped ? ", clamped" : "");
}

double truncation_error(const Candidate& candidate, ErrorMetric metric, Type type) {
  double error = 0;
  for (const Polynomial& polynomial : candidate.polynomials) {
    error = std::max(error, polynomial.fit_error);
  }
  return metric == ErrorMetric::ulp ? std::ldexp(error, traits(type).precision) : error;
}

}  // namespace polytrig::kernels
