#include "kernels/search/search.hpp"

#include <fmt/format.h>

#include "kernels/search/acceptance.hpp"
#include "kernels/search/obstacle.hpp"
#include "kernels/search/search_stage.hpp"
#include "polytrig/error.hpp"

namespace polytrig::kernels {
namespace {

/// Whether a sample already shows fewer than 13 correct bits, and far fewer than the budget asks
/// for. Tuning and checking that candidate in full would take long, for a figure that is of no use.
bool is_far_miss(const Goal& goal, const WorstCase& sampled) {
  const ErrorBudget& budget = goal.demands.budget;
  const Type type = goal.subject.type;
  if (is_sinusoid(goal.subject) || type == Type::f16x2 || budget.metric == ErrorMetric::absolute)
    return false;
  const double relative =
      sampled.error * (budget.metric == ErrorMetric::ulp ? spacing(1, type) : 1);
  return relative > 0x1p-13 && sampled.error > 16 * budget.limit;
}

[[noreturn]] void give_up(const Goal& goal, const ClosestError& closest_error) {
  const auto& [best, is_checked] = closest_error;
  const ErrorBudget& budget = goal.demands.budget;
  const std::string_view option = names_of(budget.metric).option;
  if (!(best.error < 1e300)) {
    throw CheckFailed(
        fmt::format("no candidate has {} and the properties that are asked for",
                    goal.subject.type == Type::f64 ? "a provable error" : "a finite error"));
  }
  const std::string closest =
      is_checked ? fmt::format("the best that can is {} {}", option, rounded_up(best.error, 3))
                 : fmt::format("on a sample, the closest form errs by {:.3g} {}", best.error,
                               names_of(budget.metric).unit);
  throw CheckFailed(fmt::format("{} {} cannot be met in {}; {}\nThe obstacle: {}", option,
                                budget.limit, spelling_of(goal.subject.type), closest,
                                obstacle(goal, best)));
}

SearchResult reduce_exactly(const Goal& goal, Device device, const Progress& progress) {
  if (goal.degree || goal.reduction || goal.rounding != Rounding::rn) {
    throw InputError(
        "only an exact reduction reaches that far, and it goes with none of --degree, --reduction "
        "and --rounding; narrow the range, or leave it out for a fast path and a fallback");
  }
  Demands any_error = goal.demands;
  any_error.budget.limit = INFINITY;
  SearchResult winner{exactly_reduced_function(goal), "exact reduction, in f64"};
  winner.findings =
      check_function(winner.function, goal.name, device, goal.demands.budget, progress, any_error);
  const WorstCase worst = worst_by(goal.demands.budget.metric, winner.findings);
  if (!meets(winner.findings, goal)) give_up(goal, {worst});
  winner.table = {{winner.method, cost_of(winner.function), worst.error, true}};
  return winner;
}

}  // namespace

int cycles_in_loop(const Cost& cost) {
  constexpr int kSlotsOfLoop = 2;
  constexpr int kCyclesOfSfuOperation = 8;
  constexpr int kCyclesOfDoubleOperation = 2;
  return std::max({cost.issue_slots + kSlotsOfLoop, kCyclesOfSfuOperation * cost.sfu_operations,
                   kCyclesOfDoubleOperation * (cost.double_operations + 1)});
}

SearchResult search(const Goal& goal, Device device, const Progress& progress) {
  require_distinct_ratios(goal);
  require_reachable_bound(goal);
  std::vector<SearchStage> search_stages;
  for (const Stage& stage : stages_for(goal)) {
    if (auto winner = search_stages.emplace_back(goal, stage, device, progress).find_winner()) {
      return *std::move(winner);
    }
  }
  if (search_stages.empty()) return reduce_exactly(goal, device, progress);

  // The widest arithmetic is the most accurate.
  SearchStage& last = search_stages.back();
  if (last.is_empty() && goal.reduction) {
    throw InputError(fmt::format("--reduction {} cannot serve this range with this kind of budget",
                                 spelling_of(*goal.reduction)));
  }
  if (last.is_empty() && !last.refusal().empty()) throw InputError(last.refusal());
  require_finite_values(goal.subject);
  if (is_far_miss(goal, last.least_sampled_error()))
    give_up(goal, {last.least_sampled_error(), false});
  give_up(goal, last.best_possible_error());
}

}  // namespace polytrig::kernels
