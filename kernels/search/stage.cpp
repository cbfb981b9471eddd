#include "kernels/search/stage.hpp"

#include "kernels/families/family.hpp"
#include "kernels/search/repairs.hpp"

namespace polytrig::kernels {
namespace {

/// The relative error that the fallback's polynomials may have: 1/64 of the budget that remains
/// after the result's own rounding.
double fallback_accuracy(const Goal& goal) {
  if (goal.degree) return 0;
  const ErrorBudget& budget = goal.demands.budget;
  const double ulp = spacing(0.5, goal.subject.type);
  const double allowed =
      budget.limit * std::array{1.0, ulp, 0.5}.at(static_cast<int>(budget.metric));
  return std::min((allowed - ulp / 2) / 64, 0x1p-16);
}

std::optional<Function> fallback_frame(const Goal& goal) {
  const auto fallback = family_of(goal.subject).fallback;
  auto frame = fallback != nullptr ? fallback(goal.subject, fallback_accuracy(goal)) : std::nullopt;
  if (frame && goal.demands.bound) {
    frame->fallback = repaired(frame->fallback.value(), {*goal.demands.bound});
  }
  return frame;
}

double tolerance_of(const Goal& goal) {
  const double ulp = spacing(0.5, goal.subject.type);
  const ErrorBudget& budget = goal.demands.budget;
  if (goal.degree) return ulp;
  return std::clamp(budget.limit * (budget.metric == ErrorMetric::ulp ? ulp : 1), 0x1p-64, 0x1p64);
}

}  // namespace

Function exactly_reduced_function(const Goal& goal) {
  const Function frame = fallback_frame(goal).value();
  return {.subject = goal.subject, .fallback = frame.fallback};
}

std::vector<Stage> stages_for(const Goal& goal) {
  const FunctionSpec& spec = goal.subject;
  Stage native{.setting = {.subject = spec,
                           .arithmetic = spec.type,
                           .rounding = goal.rounding,
                           .relative = goal.demands.budget.metric != ErrorMetric::absolute,
                           .tries_sfu = goal.target == CodeTarget::cuda && !goal.degree,
                           .degree = goal.degree,
                           .reduction = goal.reduction,
                           .tolerance = tolerance_of(goal),
                           .exact = goal.demands.exact},
               .frame = {spec}};
  if (const std::optional<Function> frame = fallback_frame(goal)) {
    // With --range the user asks for no range check, so the f32 fallback then takes every input.
    if (spec.type == Type::f32 && !takes_every_input(spec)) return {};
    native.frame = *frame;
    const double limit = frame->fast_limit;
    FunctionSpec& fast = native.setting.subject;
    fast.lo = std::max(fast.lo, -limit);
    fast.hi = std::min(fast.hi, limit);
    if (fast.lo >= fast.hi) return {};
  }
  // A sweep of atan2 needs its ratio to be a float.
  if (spec.type == Type::f64 || takes_pair(spec)) return {native};

  Stage wide = native;
  wide.setting.arithmetic = spec.type == Type::f32 ? Type::f64 : Type::f32;
  return {native, wide};
}

}  // namespace polytrig::kernels
