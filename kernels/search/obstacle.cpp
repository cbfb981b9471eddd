#include "kernels/search/obstacle.hpp"

#include <fmt/format.h>

#include "kernels/families/composite.hpp"
#include "kernels/families/ratio.hpp"
#include "kernels/verify/samples.hpp"
#include "polytrig/error.hpp"
#include "polytrig/fit.hpp"

namespace polytrig::kernels {
namespace {

/// An error of up to so many units in the last place is put down to rounding.
constexpr double kRoundingUlps = 16;

/// A function that is more sensitive to its argument than this is taken to be at a root.
constexpr double kMaxSensitivity = 4096;

/// By how many times the result at x magnifies a relative error of the argument, or of an exponent
/// as large as its own.
double sensitivity_at(const ExactFunction& exact, const FunctionSpec& spec, double x) {
  const double value = exact(x)[0].nearest;
  const double other = std::clamp(round_to(x * (1 - 0x1p-20), spec.type), spec.lo, spec.hi);
  const double slope = other == x ? 0 : (exact(other)[0].nearest / value - 1) / (other / x - 1);
  return std::max(std::abs(slope), std::abs(std::log2(std::abs(value))));
}

std::vector<double> telling_inputs(const FunctionSpec& spec) {
  std::vector<double> inputs = hard_inputs(spec);
  std::ranges::copy(random_inputs(spec, 512, 0), std::back_inserter(inputs));
  return inputs;
}

}  // namespace

std::string obstacle(const Goal& goal, const WorstCase& worst) {
  const FunctionSpec spec = checked_spec(goal.subject);
  const ErrorBudget& budget = goal.demands.budget;
  const ExactFunction exact(spec);
  double largest = 0;
  for (const auto& values : exact.at_each(telling_inputs(spec))) {
    largest = std::max(largest, std::abs(values[0].nearest));
  }
  // The largest results may be exact, as those of an activation are.
  if (budget.metric == ErrorMetric::absolute && 16 * worst.error < spacing(largest, spec.type)) {
    largest = std::abs(exact(worst.input)[0].nearest);
  }
  const double step = spacing(largest * (1 - 0x1p-30), spec.type);
  // One unit in the last place of the largest result, in the budget's metric.
  const double ulp =
      std::array{step, 1.0, spacing(1, spec.type)}.at(static_cast<int>(budget.metric));
  if (budget.limit < ulp / 2) {
    if (budget.metric != ErrorMetric::absolute)
      return "even a correctly rounded result errs by more";
    return fmt::format(
        "results reach {:.3g}, where {} numbers are {:.3g} apart; narrow the range, or give a "
        "relative budget",
        largest, spelling_of(spec.type), step);
  }
  if (worst.error <= kRoundingUlps * ulp) return "the roundings of the steps add up to more";
  if (const std::string why = is_named(spec) ? "" : why_not_composed(terms_of(spec.function));
      !why.empty()) {
    return fmt::format(
        "{}, and no one polynomial or rational follows the whole range closely enough; narrow the "
        "range, or split it",
        why);
  }
  const std::string where = decimal_text(worst.input, spec.type);
  const double size = std::abs(exact(worst.input)[0].nearest);
  if (budget.metric != ErrorMetric::absolute && size > 0) {
    const double sensitivity = sensitivity_at(exact, spec, worst.input);
    if (sensitivity < kMaxSensitivity && worst.error <= 8 * sensitivity * ulp) {
      return fmt::format(
          "at x = {}, where the result is {:.3g}, the steps magnify their roundings about {:.0f} "
          "times; narrow the range, or give a larger budget",
          where, exact(worst.input)[0].nearest, worst.error / ulp);
    }
  }
  if (budget.metric != ErrorMetric::absolute && size < 0x1p-10 * largest) {
    if (size >= 0x1p-10) {
      return fmt::format(
          "results reach {:.3g}, and no form that follows those also follows the {:.3g} at x = {}; "
          "narrow the range, or split it",
          largest, size, where);
    }
    return fmt::format(
        "the function comes close to 0 at x = {}, where the steps cancel; give an absolute budget, "
        "or leave that point out of the range",
        where);
  }
  return fmt::format(
      "no form follows the function closely enough at x = {}; narrow the range, or split it there",
      where);
}

void require_finite_values(const FunctionSpec& spec) {
  if (is_named(spec)) return;
  fit({.function = spec.function, .lo = hex_text(spec.lo), .hi = hex_text(spec.hi), .powers = {0}});
}

void require_distinct_ratios(const Goal& goal) {
  if (!takes_pair(goal.subject)) return;
  const std::vector<SpecialValue> values =
      exact_values(checked_spec(goal.subject), goal.demands.exact);
  const std::vector<std::string> places = input_texts(goal.subject, goal.demands.exact);
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) {
      const SpecialValue &a = values[k], &b = values[i];
      if (!is_same_number(a.x, b.x) || a.result != b.result || a.value == b.value) continue;
      throw CheckFailed(
          fmt::format("--exact cannot hold at both {} and {}: their ratios round to the same "
                      "number, but their angles do not",
                      places[k], places[i]));
    }
  }
}

void require_reachable_bound(const Goal& goal) {
  const auto& [budget, properties, exact_inputs, bound] = goal.demands;
  if (!bound) return;
  const FunctionSpec spec = checked_spec(goal.subject);
  const std::vector<SpecialValue> demanded = exact_values(spec, exact_inputs);
  const std::vector<std::string> places = input_texts(goal.subject, exact_inputs);
  for (std::size_t i = 0; i < demanded.size(); ++i) {
    const double y = takes_pair(goal.subject) ? exact_inputs[2 * i] : 1;
    const double value = y < 0 ? -demanded[i].value : demanded[i].value;
    if (held_by(bound, value) == value) continue;
    throw CheckFailed(fmt::format("--exact {} asks for {}, which is outside the bound",
                                  places[i / result_count(goal.subject)],
                                  decimal_text(value, spec.type)));
  }
  const std::vector<double> inputs = telling_inputs(spec);
  const auto values = ExactFunction(spec).at_each(inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (const ExactValue& exact : std::span(values[i]).first(result_count(spec))) {
      const double held = held_by(bound, exact.nearest);
      if (held == exact.nearest || error_of(held, exact, budget.metric) <= budget.limit) continue;
      throw CheckFailed(fmt::format(
          "--bound cannot be kept with this budget: the true value at {} = {} is {:.6g}",
          takes_pair(goal.subject) ? "the ratio t" : "x", decimal_text(inputs[i], spec.type),
          exact.nearest));
    }
  }
}

}  // namespace polytrig::kernels
