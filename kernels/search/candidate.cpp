#include "kernels/search/candidate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace polytrig::kernels {

Program program_of(const Candidate& candidate) {
  Program program = repaired(candidate.form->assemble(candidate.polynomials), candidate.repairs);
  if (!candidate.clamped) return program;
  for (Operand& result : program.results) {
    program.steps.push_back({Operation::clamp, {result}, "clamped"});
    result = {.step = static_cast<int>(program.steps.size()) - 1};
  }
  return program;
}

std::string describe(const Candidate& candidate) {
  std::vector<std::string> degrees;
  for (const Polynomial& polynomial : candidate.polynomials) {
    degrees.push_back(std::to_string(degree_of(polynomial)));
    if (polynomial.denominator.empty()) continue;
    degrees.back() += fmt::format(
        " over {}", (polynomial.denominator.size() - 1) * polynomial.approximand.stride);
  }
  const auto& [bound, values, ratio] = candidate.repairs;
  const bool clamped = candidate.clamped || std::isfinite(bound.lo) || std::isfinite(bound.hi);
  return fmt::format("{}{}{}{}",
                     degrees.empty() ? "" : fmt::format("degree {}, ", fmt::join(degrees, "/")),
                     candidate.form->description, clamped ? ", clamped" : "",
                     values.empty() ? "" : ", exact values selected");
}

double truncation_error(const Candidate& candidate, ErrorMetric metric, Type type) {
  double error = 0;
  for (const Polynomial& polynomial : candidate.polynomials) {
    error = std::max(error, polynomial.fit_error);
  }
  return metric == ErrorMetric::ulp ? std::ldexp(error, traits(type).precision) : error;
}

}  // namespace polytrig::kernels
