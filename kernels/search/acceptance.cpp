#include "kernels/search/acceptance.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cstdlib>

#include "kernels/families/ratio.hpp"
#include "kernels/proof/prove.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

/// A sampled error is itself rounded.
constexpr double kSampleRounding = 1 + 0x1p-30;

/// Puts the bounds of the fast path in the place of the errors that the sample showed. `proof` is
/// the one in the budget's metric.
void state_bounds(const Function& function, const ErrorBudget& budget, const ErrorProof& proof,
                  CheckResult& findings) {
  findings.sampled = {findings.absolute, findings.ulp, findings.relative};
  findings.proved = !function.fallback && proof.bound <= budget.limit && std::isfinite(proof.bound);
  if (std::isfinite(proof.bound)) findings.proved_error = proof.bound;
  const FunctionSpec domain = fast_domain(function.subject, function.fast_limit);
  const std::vector<ErrorMetric> metrics = metrics_under(budget.metric);
  parallel_for(metrics.size(), [&](std::size_t i) {
    const bool budgeted = metrics[i] == budget.metric;
    const auto [bound, peak] =
        budgeted ? proof
                 : prove_error(function.fast.value(), domain, {metrics[i]}, kLooseTolerance);
    WorstCase& worst = worst_by(metrics[i], findings);
    if (worst.error > bound * kSampleRounding && std::abs(worst.input) < function.fast_limit) {
      throw CheckFailed(fmt::format("the error is {} at x = {}, above the proved bound of {}",
                                    worst.error, worst.input, bound));
    }
    const double stated = budgeted && bound > budget.limit ? peak.error : std::min(bound, DBL_MAX);
    if (stated > worst.error) worst = {stated, peak.input};
  });
}

}  // namespace

CheckResult check_function(const Function& function, const std::string& name, Device device,
                           const ErrorBudget& budget, const Progress& progress,
                           const std::optional<Demands>& demands) {
  std::optional<ErrorProof> proof;
  if (function.subject.type == Type::f64 && function.fast) {
    progress("proving the error bound", 0);
    proof = prove_error(*function.fast, fast_domain(function.subject, function.fast_limit), budget);
    // Only a budget in ULP, or one for every input, may rest on a peak that was searched for.
    const bool may_be_unproved = budget.metric == ErrorMetric::ulp ||
                                 (takes_every_input(function.subject) && !function.fallback);
    if (proof->peak.error > budget.limit || (!may_be_unproved && proof->bound > budget.limit)) {
      CheckResult refused;
      worst_by(budget.metric, refused) = {
          proof->peak.error > budget.limit ? proof->peak.error : proof->bound, proof->peak.input};
      if (proof->peak.error <= budget.limit) refused.proved_error = proof->bound;
      return refused;
    }
  }
  const FunctionText text{
      definition_source(function, name),
      name,
      function.subject,
      needs_cuda(function),
      function.fast_limit,
      budget.metric,
      function.fast
          ? checked_program(*function.fast, function.subject).value().ratio_error.value_or(0)
          : 0,
      demands ? demands->bound : std::nullopt};
  CheckResult findings = check(CompiledFunction(text, device), progress, demands);
  if (proof) state_bounds(function, budget, *proof, findings);
  return findings;
}

bool meets(const CheckResult& findings, const Goal& goal) {
  return satisfies(findings, goal.demands);
}

double rounded_up(double value, int digits) {
  const auto nearest_to = [&](double number) {
    return std::strtod(fmt::format("{:.{}e}", number, digits - 1).c_str(), nullptr);
  };
  const double nearest = nearest_to(value);
  if (!(nearest < value)) return std::isinf(nearest) ? value : nearest;
  const double last_digit = std::pow(10.0, std::floor(std::log10(value)) + 1 - digits);
  const double above = nearest_to(nearest + last_digit);
  return std::isinf(above) ? value : above;
}

}  // namespace polytrig::kernels
