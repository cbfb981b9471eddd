#include "kernels/verify/check.hpp"

#include "kernels/families/ratio.hpp"
#include "kernels/verify/exact_check.hpp"
#include "kernels/verify/features.hpp"
#include "kernels/verify/pairs.hpp"
#include "kernels/verify/ranking.hpp"
#include "kernels/verify/samples.hpp"
#include "kernels/verify/sweep.hpp"

namespace polytrig::kernels {
namespace {

/// Checks `inputs` against MPFR, and returns those that are worst by each measure.
std::vector<double> check_listed(const CompiledFunction& function,
                                 const std::vector<double>& inputs, CheckResult& findings) {
  const std::vector<CheckedInput> checked = exact_check(function, inputs, findings);
  findings.inputs += inputs.size();
  for (const CheckedInput& one : checked) findings.checksum += one.fingerprint;
  std::vector<double> worst;
  for (int measure = 0; measure <= kMagnitude; ++measure) {
    if (measure != kMagnitude && measure >= std::ssize(function.metrics())) continue;
    const auto size = [&](std::size_t i) {
      return measure == kMagnitude ? checked[i].magnitude : checked[i].errors[measure];
    };
    for (const std::size_t i : largest_indices(inputs.size(), 16, size)) worst.push_back(inputs[i]);
  }
  findings.offenders.insert(findings.offenders.end(), worst.begin(), worst.end());
  return worst;
}

/// A broad sample, and then a closer look around its worst inputs.
void sample_doubles(const CompiledFunction& function, const Progress& progress,
                    CheckResult& findings) {
  constexpr int kRounds = 4;
  constexpr std::size_t kInputsInRound = 1 << 16;
  const FunctionSpec& spec = function.subject();
  check_listed(function, hard_inputs(spec), findings);
  for (int round = 0; round < kRounds; ++round) {
    progress("checking a sample of the inputs", static_cast<double>(round) / kRounds);
    std::vector<double> nearby;
    for (const double x :
         check_listed(function, random_inputs(spec, kInputsInRound, round), findings)) {
      const std::vector<double> around = inputs_around(spec, x, 1024);
      nearby.insert(nearby.end(), around.begin(), around.end());
    }
    check_listed(function, nearby, findings);
  }
}

/// Adds the expression's narrow features to the sample if they break the budget, or show an error
/// of another size than the sample did. Otherwise the sample, and so its checksum, stays as it is.
void check_narrow_features(const CompiledFunction& function, const ErrorBudget& budget,
                           CheckResult& findings) {
  constexpr double kSamplingSlack = 1.25;
  const std::vector<double> inputs = narrow_feature_inputs(function.subject());
  if (inputs.empty()) return;
  CheckResult on_features;
  exact_check(function, inputs, on_features);
  const double sampled = worst_by(budget.metric, findings).error;
  const WorstCase& worst = worst_by(budget.metric, on_features);
  if (worst.error <= std::min(budget.limit, kSamplingSlack * sampled)) return;
  check_listed(function, inputs, findings);
}

/// Whether no result both rises and falls along `inputs`.
bool is_monotonic_along(const CompiledFunction& function, std::vector<double> inputs) {
  // The first result of atan2's ratio jumps by half a turn where x changes its sign.
  if (is_of_ratio(function.subject()) && function.subject().hi > 0) {
    std::erase_if(inputs, [](double t) { return std::signbit(t); });
  }
  std::ranges::sort(inputs);
  return std::ranges::all_of(function.evaluate(inputs), [](const std::vector<double>& results) {
    return std::ranges::is_sorted(results) || std::ranges::is_sorted(results, std::greater());
  });
}

/// Runs of neighbouring doubles, where a rounding would show as a step back.
std::vector<double> runs_of_doubles(const FunctionSpec& spec) {
  constexpr int kRuns = 1 << 14, kLength = 8;
  const double last = finite_part(spec).hi;
  std::vector<double> inputs;
  for (double x : random_inputs(spec, kRuns, 0)) {
    for (int i = 0; i < kLength; ++i, x = std::nextafter(x, last)) inputs.push_back(x);
  }
  return inputs;
}

}  // namespace

CheckResult check(const CompiledFunction& function, const Progress& progress,
                  const std::optional<Demands>& demands) {
  const FunctionSpec& spec = function.subject();
  CheckResult findings = check_special_inputs(function);
  if (takes_pair(function.text().subject)) check_special_pairs(function, findings);
  if (demands) check_exact_results(function, demands->exact, findings);
  if (spec.type == Type::f32) {
    sweep_floats(function, progress, demands, findings);
  } else if (spec.type == Type::f64) {
    sample_doubles(function, progress, findings);
    check_narrow_features(function, demands.value_or(Demands{}).budget, findings);
    if (!is_sinusoid(spec) && !is_monotonic_along(function, runs_of_doubles(spec))) {
      findings.monotonic = false;
    }
  } else {
    check_listed(function, all_inputs(spec), findings);
    findings.exhaustive = true;
    if (!is_sinusoid(spec)) findings.monotonic = is_monotonic_along(function, all_inputs(spec));
  }
  if (const FunctionSpec& whole = function.text().subject; takes_pair(whole)) {
    check_random_pairs(function, findings);
    // The results for the ratio have yet to take the sign of y.
    if (whole.lo <= 0) findings.results.lo = -findings.results.hi;
  }
  progress("checking", 1);
  return findings;
}

}  // namespace polytrig::kernels
