#include "kernels/verify/hunt.hpp"

#include "kernels/verify/exact_check.hpp"
#include "kernels/verify/ranking.hpp"
#include "kernels/verify/samples.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

/// Over so few neighbouring doubles a smooth function is a straight line, to a small part of an
/// ULP. Two values from MPFR then rank them all. Where that fails, the hunt only finds less.
constexpr std::size_t kRunLength = 2048;

/// For each start, the input that seems the worst in the run of doubles that begins there.
std::vector<double> worst_of_runs(const CompiledFunction& function, ErrorMetric metric,
                                  const std::vector<double>& starts) {
  const FunctionSpec& spec = function.subject();
  const double last = finite_part(spec).hi;
  std::vector<double> inputs;
  inputs.reserve(starts.size() * kRunLength);
  for (const double start : starts) {
    const double step = spacing(start, Type::f64);
    for (std::size_t k = 0; k < kRunLength; ++k) {
      inputs.push_back(std::min(start + static_cast<double>(k) * step, last));
    }
  }
  const Results results = function.evaluate(inputs);
  const ExactFunction exact(spec);
  std::vector<double> worst = starts;
  parallel_for(starts.size(), [&](std::size_t run) {
    const std::size_t first = run * kRunLength;
    const double width = inputs[first + kRunLength - 1] - inputs[first];
    const auto left = exact(inputs[first]);
    const auto right = exact(inputs[first + kRunLength - 1]);
    double largest = 0;
    for (std::size_t r = 0; r < results.size(); ++r) {
      const double rest = left[r].rest_ulps * left[r].ulp;
      const double rise =
          (right[r].nearest - left[r].nearest) + (right[r].rest_ulps * right[r].ulp - rest);
      for (std::size_t i = first; i < first + kRunLength; ++i) {
        const double line = rest + rise * ((inputs[i] - inputs[first]) / width);
        const double error =
            std::abs(results[r][i] - left[r].nearest - line) /
            std::array{1.0, left[r].ulp, left[r].scale}.at(static_cast<int>(metric));
        if (error > largest) {
          largest = error;
          worst[run] = inputs[i];
        }
      }
    }
  });
  return worst;
}

}  // namespace

void hunt_worse_inputs(const CompiledFunction& function, const ErrorBudget& budget,
                       CheckResult& findings) {
  constexpr int kRounds = 16;
  constexpr std::size_t kLeads = 16;
  constexpr std::size_t kRunsForLead = 32;
  const auto metric = static_cast<int>(budget.metric);
  std::vector<double> suspects = findings.offenders;
  for (int round = 0; round <= kRounds; ++round) {
    const std::vector<CheckedInput> verdicts = exact_check(function, suspects, findings);
    if (round == kRounds || worst_by(budget.metric, findings).error > budget.limit) return;
    std::vector<double> starts;
    for (const std::size_t i : largest_indices(
             suspects.size(), kLeads, [&](std::size_t k) { return verdicts[k].errors[metric]; })) {
      const std::vector<double> around =
          inputs_around(function.subject(), suspects[i], kRunsForLead);
      starts.insert(starts.end(), around.begin(), around.end());
    }
    suspects = worst_of_runs(function, budget.metric, starts);
    // A run that found its own lead again would lead to the same runs.
    std::erase_if(suspects, [&](double x) {
      return std::ranges::count(verdicts, x, &CheckedInput::input) > 0;
    });
    std::ranges::sort(suspects);
    suspects.erase(std::unique(suspects.begin(), suspects.end()), suspects.end());
    if (suspects.empty()) return;
  }
}

}  // namespace polytrig::kernels
