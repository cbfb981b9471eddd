#include "kernels/header/sfu_sharing.hpp"

#include <fmt/format.h>

#include "kernels/families/periodic.hpp"
#include "kernels/program/emit.hpp"
#include "kernels/search/search.hpp"

namespace polytrig::kernels {
namespace {

Program intrinsic_alone(const FunctionSpec& spec) {
  return periodic_form({spec}, {.scheme = Scheme::sfu}).assemble({});
}

/// Calls of the intrinsic to each of the polynomial, so that the issue slots which the
/// special-function unit leaves idle just hold the polynomial.
int intrinsic_calls_in_group(const Function& function) {
  const Cost intrinsic = cost_of(intrinsic_alone(function.subject));
  const int idle_slots = cycles_in_loop(intrinsic) - cycles_in_loop({intrinsic.issue_slots});
  return std::max((cycles_in_loop(cost_of(function)) + idle_slots / 2) / idle_slots, 1);
}

}  // namespace

double documented_sfu_error(const FunctionSpec& spec) {
  if (!is_trigonometric(spec) || spec.type != Type::f32) return INFINITY;
  // Up to so many turns, the CUDA programming guide and then the PTX manual promise these errors.
  const std::array<std::pair<double, double>, 3> promises = {
      {{0.5, has_cosine(spec) ? 4.18e-7 : 3.59e-7}, {1, 6.75e-7}, {50, 3.76e-5}}};
  for (const auto& [turns, error] : promises) {
    if (extent(spec) > round_to(turns * turn_length(spec.unit), Type::f32)) continue;
    const double conversion_error = turns * turn_length(Unit::radians) * 0x1p-23;
    return spec.unit == Unit::radians ? error : error + conversion_error;
  }
  return INFINITY;
}

std::string sfu_advice(const Goal& goal, const Function& function) {
  const ErrorBudget& budget = goal.demands.budget;
  const double error = documented_sfu_error(goal.subject);
  if (goal.degree || budget.metric != ErrorMetric::absolute || goal.demands.properties ||
      goal.demands.bound || !goal.demands.exact.empty() || goal.rounding != Rounding::rn ||
      error > budget.limit) {
    return "";
  }
  const Cost cost = cost_of(function);
  if (cost.sfu_operations == 0 &&
      cycles_in_loop(cost) <= cycles_in_loop(cost_of(intrinsic_alone(goal.subject)))) {
    return "";
  }
  return fmt::format(
      "On a GPU, {} is faster than a polynomial here and accurate enough: NVIDIA documents "
      "{:.3g}.\n"
      "Both at once are faster still: --mix{} adds {}_mixed(x, slot), which shares the calls of an "
      "unrolled loop between them.",
      has_sine(goal.subject) ? (has_cosine(goal.subject) ? "__sinf with __cosf" : "__sinf")
                             : "__cosf",
      error, goal.target == CodeTarget::cuda ? " in place of --target" : "", goal.name);
}

std::string mixing_helper_source(const Goal& goal, const Function& function) {
  const int results = result_count(goal.subject);
  const int calls = intrinsic_calls_in_group(function);
  const std::string intrinsic = "polytrig_sfu_" + goal.name;
  return fmt::format(
      "\n#ifdef __CUDACC__\n{0}\n"
      "// For an unrolled loop, with its index as `slot`: of each {1} calls, {2} go to the\n"
      "// special-function unit and one to the polynomial, and the two pipes work at once. The "
      "error\n"
      "// of the former is not checked here; NVIDIA documents {3:.3g} on this domain.\n"
      "{4} {{\n  return slot % {1} == {2} ? {5}({7}) : {6}({7});\n}}\n#endif\n",
      function_source(intrinsic_alone(goal.subject), intrinsic), calls + 1, calls,
      documented_sfu_error(goal.subject),
      signature(goal.name + "_mixed", "float x, int slot", Type::f32, results, true), goal.name,
      intrinsic, results == 2 ? "x, sine, cosine" : "x");
}

}  // namespace polytrig::kernels
