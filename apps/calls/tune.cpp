#include "apps/calls/tune.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace polytrig::apps::calls {
namespace {

/// Enough to rank the shapes. The winner is timed again afterwards, so a lucky sample here does not
/// reach the results.
constexpr runtime::TimingPlan kShapeTiming = {.max_rounds = 3, .max_seconds = 1};

std::vector<std::unique_ptr<Runner>> candidate_runners(const Callee& callee,
                                                       const CallInputs& problem,
                                                       const LoopShapeChoice& choice) {
  const std::vector<LoopShape> shapes = candidate_shapes(problem.mode(), problem.device(), choice);
  std::vector<std::unique_ptr<Runner>> runners(shapes.size());
  parallel_for(shapes.size(), [&](std::size_t i) {
    runners[i] = std::make_unique<Runner>(callee, problem, shapes[i]);
  });
  return runners;
}

}  // namespace

void precompile(const Callee& callee, const CallInputs& problem, const LoopShapeChoice& choice) {
  candidate_runners(callee, problem, choice);
}

Runner tuned_runner(const Callee& callee, const CallInputs& problem,
                    const LoopShapeChoice& choice) {
  const auto runners = candidate_runners(callee, problem, choice);
  if (runners.size() == 1) return *runners[0];
  std::vector<runtime::Contender> contenders(runners.size());
  std::ranges::transform(runners, contenders.begin(), &Runner::contender);
  const std::vector<runtime::Summary> times =
      runtime::time_contenders(contenders, runtime::stopwatch_for(problem.device()), kShapeTiming);
  const auto ms_for_call = [&](std::size_t i) { return times[i].median / runners[i]->calls(); };
  std::size_t best = 0;
  for (std::size_t i = 1; i < runners.size(); ++i) {
    if (ms_for_call(i) < ms_for_call(best)) best = i;
  }
  return *runners[best];
}

}  // namespace polytrig::apps::calls
