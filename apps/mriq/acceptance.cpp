#include "apps/mriq/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/mriq/bounds.hpp"

namespace polytrig::apps::mriq {
namespace {

/// An estimate of the relative L2 error is taken to be within this factor.
constexpr double kEstimateFactor = 1.5;

/// Whether the budget holds if no part of the output is off by more than `bound`.
bool bound_meets(const Budget& budget, double bound, const Output& output,
                 const Reference& sample) {
  if (!budget.max_rel_l2_error) return bound <= peak_tolerance(sample);
  double squares = 0;
  for (const std::vector<float>* part : {&output.re, &output.im}) {
    for (const double value : *part) squares += value * value;
  }
  const double error_norm = bound * std::sqrt(2.0 * static_cast<double>(output.re.size()));
  return error_norm <= *budget.max_rel_l2_error * (std::sqrt(squares) - error_norm);
}

}  // namespace

AcceptanceTest::AcceptanceTest(const Problem& problem, const Budget& budget, Check check)
    : problem_(problem),
      budget_(budget),
      starts_from_sample_(check != Check::full && choose_check("auto", problem) == Check::sample) {}

Acceptance AcceptanceTest::check(const Method& method, const Output& output) {
  std::optional<Acceptance> verdict = check_on_sample(method, output);
  if (!verdict) {
    if (!reference_ || reference_->check() != Check::full) reference_ = full_reference(problem_);
    const Quality quality = assess(output, *reference_);
    verdict = {quality, budget_.allows(quality)};
  }
  least_error_ = std::min(least_error_, verdict->quality.rel_l2_error);
  return *verdict;
}

std::optional<Acceptance> AcceptanceTest::check_on_sample(const Method& method,
                                                          const Output& output) {
  if (!starts_from_sample_) return std::nullopt;
  if (!reference_) reference_ = sampled_reference(problem_, output);
  if (reference_->check() == Check::full) return std::nullopt;

  const Quality quality = assess(output, *reference_);
  const std::optional<double>& limit = budget_.max_rel_l2_error;
  if (limit ? quality.rel_l2_error > kEstimateFactor * *limit : !quality.passes_tolerance) {
    return Acceptance{quality, false};
  }
  if (bound_meets(budget_, output_error_bound(method, problem_), output, *reference_)) {
    return Acceptance{quality, true};
  }
  return std::nullopt;
}

std::string AcceptanceTest::shortfall() const {
  const auto blame = reference_ ? blame_rounding(problem_, *reference_, budget_) : std::nullopt;
  return fmt::format("no method meets {} on this input; the least relative L2 error is {:.3g}{}",
                     to_string(budget_), least_error_, blame ? ". Note that " + *blame : "");
}

}  // namespace polytrig::apps::mriq
