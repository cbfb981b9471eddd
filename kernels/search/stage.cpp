#include "kernels/search/stage.hpp"

#include "kernels/families/fallback.hpp"

namespace polytrig::kernels {
namespace {

/// Three doubles reduce this many turns with every bit of the result right.
constexpr double kReachOfDoublesInTurns = 0x1p42;

/// Where the fast path of a function for every input ends. It is a power of two, by Unit, that
/// costs a short reduction little accuracy. For f32 radians it passes sinf's own, 105615.
double fast_limit(const FunctionSpec& spec) {
  constexpr std::array<std::array<double, 4>, 3> kLimits = {{{0x1p5, 0x1p6, 0x1p7, 0x1p11},
                                                             {0x1p17, 0x1p19, 0x1p20, 0x1p23},
                                                             {0x1p31, 0x1p42, 0x1p43, 0x1p40}}};
  return kLimits.at(static_cast<int>(spec.type)).at(static_cast<int>(spec.unit));
}

/// A small part of what the final rounding leaves of the budget, as a relative error.
double fallback_accuracy(const Goal& goal) {
  if (goal.degree) return 0;
  const ErrorBudget& budget = goal.demands.budget;
  const double ulp = spacing(0.5, goal.subject.type);
  const double allowed = budget.metric == ErrorMetric::ulp ? budget.limit * ulp : budget.limit;
  return std::min((allowed - ulp / 2) / 64, 0x1p-16);
}

}  // namespace

Function exactly_reduced_function(const Goal& goal) {
  return {.subject = goal.subject,
          .fallback = fallback_program(goal.subject, fallback_accuracy(goal))};
}

std::vector<Stage> stages_for(const Goal& goal) {
  const FunctionSpec& spec = goal.subject;
  Stage native{{spec, spec.type, goal.rounding, goal.demands.budget.metric == ErrorMetric::ulp},
               {spec}};
  if (is_trigonometric(spec) && extent(spec) > kReachOfDoublesInTurns * turn_length(spec.unit)) {
    // A range asks for no check, and only the fallback of doubles cannot do without one.
    if (spec.type == Type::f32 && !takes_every_input(spec)) return {};
    native.frame = exactly_reduced_function(goal);
    const double limit = native.frame.fast_limit = fast_limit(spec);
    FunctionSpec& fast = native.setting.subject;
    fast.lo = std::max(fast.lo, -limit);
    fast.hi = std::min(fast.hi, limit);
    if (fast.lo >= fast.hi) return {};
  }
  if (spec.type == Type::f64) return {native};

  Stage wide = native;
  wide.setting.arithmetic = spec.type == Type::f32 ? Type::f64 : Type::f32;
  return {native, wide};
}

}  // namespace polytrig::kernels
