#include "apps/mriq/choose.hpp"

#include "apps/mriq/acceptance.hpp"
#include "apps/mriq/candidates.hpp"
#include "apps/mriq/tuning_file.hpp"
#include "fourier_sum/tuned_launch.hpp"
#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig::apps::mriq {
namespace {

bool is_best(std::string_view method) { return lower_case(trim(method)) == "best"; }

std::unique_ptr<Runner> best_runner(const Problem& problem, const Budget& budget, Check check) {
  const std::vector<Method> methods =
      with_tuning(candidates(problem.extent(), problem.target()), tuned_methods(problem));
  AcceptanceTest acceptance(problem, budget, check);
  for (const Method& method : methods) {
    std::unique_ptr<Runner> runner = make_runner(method, problem);
    if (acceptance.check(runner->method(), runner->compute()).meets_budget) return runner;
  }
  throw CheckFailed(acceptance.shortfall());
}

}  // namespace

Method named_method(std::string_view text, const Problem& problem) {
  return with_tuned_launch(fourier_sum::parse_method(text), tuned_methods(problem),
                           problem.extent(), problem.target());
}

std::unique_ptr<Runner> choose_runner(std::string_view method, const Problem& problem,
                                      const Budget& budget) {
  return choose_runner(method, problem, budget, Check::sample);
}

std::unique_ptr<Runner> choose_runner(std::string_view method, const Problem& problem,
                                      const Budget& budget, Check check) {
  return is_best(method) ? best_runner(problem, budget, check)
                         : make_runner(named_method(method, problem), problem);
}

void check_method_spelling(std::string_view method) {
  if (!is_best(method)) fourier_sum::parse_method(method);
}

}  // namespace polytrig::apps::mriq
