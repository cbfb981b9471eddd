#include "kernels/header/rivals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <optional>
#include <vector>

#include "kernels/families/family.hpp"
#include "kernels/families/terms.hpp"

namespace polytrig::kernels {
namespace {

/// The rival's documented error in the metric of the budget, for results up to `largest`.
double promised_error(const Rival& rival, ErrorMetric metric, double largest) {
  // NVIDIA counts from the correctly rounded result, and a budget from the true value.
  const double ulps = rival.max_ulp > 0 ? rival.max_ulp + 0.5 : 0;
  if (metric == ErrorMetric::absolute) {
    return std::max(rival.max_error, ulps * spacing(largest, rival.type));
  }
  if (rival.max_error > 0) return INFINITY;
  return ulps * (metric == ErrorMetric::ulp ? 1 : spacing(1, rival.type));
}

/// About what an expression costs with the library's precise functions. Empty if it calls one whose
/// cost is not listed.
std::optional<Cost> cost_as_written(const FunctionSpec& spec) {
  using remez::Op;
  const std::vector<Term> terms = terms_of(spec.function);
  if (terms.empty() || spec.type == Type::f16x2) return std::nullopt;
  Cost total;
  for (const Term& term : terms) {
    const std::string name(term.op == Op::call ? term.function->name : "");
    if (term.op == Op::x || term.op == Op::number || term.op == Op::negate || name == "abs")
      continue;
    const bool is_long = term.op == Op::divide || name == "sqrt";
    const OperationTraits& plain = traits(is_long ? Operation::divide : Operation::add);
    Cost cost{plain.issue_slots.at(static_cast<int>(spec.type)), int{is_long}, 0,
              spec.type == Type::f64 ? plain.double_operations : 0};
    if (term.op == Op::call && !is_long) {
      const std::vector<Rival>& rivals = family_of({name}).rivals;
      const auto precise = std::ranges::find(rivals, spec.type, &Rival::type);
      if (precise == rivals.end()) return std::nullopt;
      cost = precise->cost;
    }
    total.issue_slots += cost.issue_slots;
    total.sfu_operations += cost.sfu_operations;
    total.double_operations += cost.double_operations;
  }
  return total;
}

std::string expression_advice(const Function& function) {
  const FunctionSpec& spec = function.subject;
  if (spec.type == Type::f32 && function.fast && function.fast->type == Type::f64) {
    return "Nothing in floats keeps this budget, so the function computes in doubles. On a GPU, "
           "the expression as written is probably faster, though less accurate.";
  }
  const std::optional<Cost> written = cost_as_written(spec);
  const Cost cost = cost_of(function);
  if (!written || cycles_in_loop(*written) >= cycles_in_loop(cost)) return "";
  return fmt::format(
      "On a GPU, the expression as written is probably faster: with CUDA's library it takes about "
      "{} operations, and this function {}. Its error is not checked.",
      written->issue_slots, cost.issue_slots);
}

}  // namespace

std::string rival_advice(const Goal& goal, const SearchResult& winner) {
  const FunctionSpec& spec = goal.subject;
  const Function& function = winner.function;
  const Family* family = equivalent_family(spec);
  if (family == nullptr) return expression_advice(function);
  const Cost cost = cost_of(function);
  const ResultBound& results = winner.findings.results;
  const double largest = is_periodic(spec) ? HUGE_VAL : std::max(-results.lo, results.hi);
  const auto keeps_budget = [&](const Rival& rival) {
    return promised_error(rival, goal.demands.budget.metric, largest) <= goal.demands.budget.limit;
  };
  std::vector<Rival> rivals = family->rivals;
  // Beyond this, a float's exponential is 0 or infinite.
  constexpr double kLargestExponent = 104;
  for (Rival& rival : rivals) {
    rival.max_ulp += std::floor(rival.ulp_slope * std::min(extent(spec), kLargestExponent));
  }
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
      "documents {:g} ULP{} from the correctly rounded result, which {}.",
      best.name, best.cost.issue_slots, best.cost.issue_slots == 1 ? "" : "s", cost.issue_slots,
      best.max_ulp, best.max_error > 0 ? fmt::format(" or {:.2g}", best.max_error) : "",
      keeps_budget(best) ? "keeps the budget" : "does not promise the budget");
}

}  // namespace polytrig::kernels
