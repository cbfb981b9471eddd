#include "kernels/header/rivals.hpp"

#include <fmt/format.h>

#include <climits>

#include "kernels/families/family.hpp"

namespace polytrig::kernels {
namespace {

/// The rival's documented error in the metric of the budget, for results up to `largest`.
double promised_error(const Rival& rival, ErrorMetric metric, double largest) {
  if (metric == ErrorMetric::absolute) {
    return std::max(rival.max_error, rival.max_ulp * spacing(largest, rival.type));
  }
  if (rival.max_error > 0) return INFINITY;
  return rival.max_ulp * (metric == ErrorMetric::ulp ? 1 : spacing(1, rival.type));
}

}  // namespace

std::string rival_advice(const Goal& goal, const SearchResult& winner) {
  const FunctionSpec& spec = goal.subject;
  const Function& function = winner.function;
  const Family* family = equivalent_family(spec);
  if (family == nullptr) {
    if (spec.type != Type::f32 || !function.fast || function.fast->type != Type::f64) return "";
    return "Nothing in floats keeps this budget, so the function computes in doubles. On a GPU, "
           "the expression as written is probably faster, though less accurate.";
  }
  const Cost cost = cost_of(function);
  const ResultBound& results = winner.findings.results;
  const double largest = is_periodic(spec) ? HUGE_VAL : std::max(-results.lo, results.hi);
  const auto keeps_budget = [&](const Rival& rival) {
    return promised_error(rival, goal.demands.budget.metric, largest) <= goal.demands.budget.limit;
  };
  std::vector<Rival> rivals = family->rivals;
  std::erase_if(rivals, [&](const Rival& rival) {
    return rival.type != spec.type || cycles_in_loop(rival.cost) > cycles_in_loop(cost);
  });
  if (rivals.empty()) return "";
  // The fastest that keeps the budget, or else the library's own, which is first.
  const auto best = std::ranges::min(rivals, {}, [&](const Rival& rival) {
    return keeps_budget(rival) ? cycles_in_loop(rival.cost) : INT_MAX;
  });
  return fmt::format(
      "On a GPU, {} is at least as fast: it takes {} operation{}, and this function {}. NVIDIA "
      "documents {:g} ULP{} for it, which {}.",
      best.name, best.cost.issue_slots, best.cost.issue_slots == 1 ? "" : "s", cost.issue_slots,
      best.max_ulp, best.max_error > 0 ? fmt::format(" or {:.2g}", best.max_error) : "",
      keeps_budget(best) ? "keeps the budget" : "does not promise the budget");
}

}  // namespace polytrig::kernels
