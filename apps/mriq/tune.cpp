#include "apps/mriq/tune.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <set>

#include "apps/mriq/acceptance.hpp"
#include "apps/mriq/candidates.hpp"
#include "apps/mriq/runner.hpp"
#include "fourier_sum/neighbours.hpp"
#include "fourier_sum/tuned_launch.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"

namespace polytrig::apps::mriq {
namespace {

/// Repeated timings of one kernel agree to about this.
constexpr double kLeastGain = 0.003;
constexpr runtime::TimingPlan kSearchTiming = {.max_rounds = 5, .max_seconds = 1, .warm_up_ms = 30};

bool is_better(const Trial& a, const Trial& b) {
  if (a.meets_budget != b.meets_budget) return a.meets_budget;
  return a.kernel_ms.median < (1 - kLeastGain) * b.kernel_ms.median;
}

double median_ms(const Trial& trial) { return trial.kernel_ms.median; }

class Tuner {
 public:
  Tuner(const Problem& problem, const TuneRequest& request)
      : problem_(problem), request_(request), acceptance_(problem, request.budget) {}

  TuneResult run(const Progress& progress) {
    std::vector<Trial> leaders = measure(starting_points(), kSearchTiming, false);
    std::ranges::stable_sort(leaders, {}, median_ms);

    // The methods take turns, so that a short search still improves each, baselines included.
    std::deque<Trial*> climbing;
    for (Trial& leader : leaders) climbing.push_back(&leader);
    while (!climbing.empty() && time_used() < 1) {
      Trial* leader = climbing.front();
      climbing.pop_front();
      progress("tuning " + method_name(leader->method), time_used());
      const bool improved = climb(*leader);
      if (improved && (leader->meets_budget || !request_.methods.empty()))
        climbing.push_back(leader);
    }
    const bool out_of_time = time_used() >= 1;
    progress("tuning", 1);

    std::vector<Method> methods(leaders.size());
    std::ranges::transform(leaders, methods.begin(), &Trial::method);
    std::vector<Trial> winners = measure(methods, {}, false);
    std::ranges::stable_sort(winners, {}, median_ms);
    const bool is_met = std::ranges::any_of(winners, &Trial::meets_budget);
    return {winners, static_cast<int>(tried_.size()), out_of_time,
            is_met ? "" : acceptance_.shortfall()};
  }

 private:
  [[nodiscard]] double time_used() const {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    return elapsed.count() / request_.seconds;
  }

  /// One for each arithmetic: its launch settings are its neighbours.
  [[nodiscard]] std::vector<Method> starting_points() const {
    std::vector<Method> methods = request_.methods;
    if (methods.empty()) {
      methods = candidates(problem_.extent(), problem_.target());
      methods.insert(methods.end(),
                     {fourier_sum::parse_method("__sinf"), fourier_sum::parse_method("sinf")});
    }
    std::set<std::string> names;
    std::erase_if(methods, [&](const Method& method) {
      return !names.insert(arithmetic_name(method)).second;
    });
    return methods;
  }

  /// A method that the user named keeps phases that `mriq` would run under that name.
  [[nodiscard]] bool is_as_asked(const Method& method) const {
    const auto asked =
        std::ranges::find(request_.methods, arithmetic_name(method), fourier_sum::arithmetic_name);
    return asked == request_.methods.end() ||
           may_stand_for(method, *asked, problem_.extent(), problem_.target());
  }

  /// Times the leader beside its untried neighbours, and moves it to the best.
  bool climb(Trial& leader) {
    std::vector<Method> methods = {leader.method};
    for (const Method& method : neighbours(leader.method, problem_.extent(), problem_.target())) {
      const Method decided = complete(method, problem_.extent(), problem_.target());
      if (is_as_asked(method) && !tried_.contains(to_string(decided))) methods.push_back(method);
    }
    const std::vector<Trial> trials = measure(methods, kSearchTiming, true);
    const auto best = std::min_element(trials.begin(), trials.end(), is_better);
    leader = *best;
    return best != trials.begin();
  }

  /// With `heed_clock`, methods after the first are left out once the time is up.
  std::vector<Trial> measure(const std::vector<Method>& methods, const runtime::TimingPlan& plan,
                             bool heed_clock) {
    std::vector<std::unique_ptr<Runner>> runners(methods.size());
    parallel_for(methods.size(), [&](std::size_t i) {
      if (i == 0 || !heed_clock || time_used() < 1) runners[i] = make_runner(methods[i], problem_);
    });

    std::vector<Trial> trials;
    std::vector<runtime::Contender> contenders;
    for (std::size_t i = 0; i < methods.size(); ++i) {
      if (!runners[i]) continue;
      const Acceptance verdict = acceptance_.check(runners[i]->method(), runners[i]->compute());
      trials.push_back(
          {.method = methods[i], .quality = verdict.quality, .meets_budget = verdict.meets_budget});
      contenders.push_back(runners[i]->contender());
      tried_.insert(to_string(runners[i]->method()));
    }
    const auto times =
        runtime::time_contenders(contenders, runtime::stopwatch_for(problem_.device()), plan);
    for (std::size_t i = 0; i < trials.size(); ++i) trials[i].kernel_ms = times[i];
    return trials;
  }

  const Problem& problem_;
  const TuneRequest& request_;
  AcceptanceTest acceptance_;
  std::set<std::string> tried_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

TuneResult tune(const Problem& problem, const TuneRequest& request, const Progress& progress) {
  runtime::require_gpu("tuning");
  if (problem.device() != Device::cuda) throw InputError("tuning is for the GPU's kernels");
  return Tuner(problem, request).run(progress);
}

}  // namespace polytrig::apps::mriq
