#include "apps/calls/compare.hpp"

#include <algorithm>

#include "apps/calls/library.hpp"
#include "apps/calls/meaning.hpp"
#include "apps/calls/tune.hpp"

namespace polytrig::apps::calls {
namespace {

std::size_t baseline_of(const Callee& callee, const std::vector<Callee>& callees) {
  const std::vector<Callee> rivals = rivals_of(callee);
  auto found =
      rivals.empty() ? callees.end() : std::ranges::find(callees, rivals[0].label, &Callee::label);
  if (found == callees.end()) {
    found = std::ranges::find_if(callees, [&](const Callee& other) {
      return meaning_of(other.subject.function) == meaning_of(callee.subject.function);
    });
  }
  return found - callees.begin();
}

}  // namespace

std::vector<Callee> with_rivals(const std::vector<Callee>& callees, const Interval& range,
                                Device device) {
  std::vector<Callee> all;
  const auto add = [&](const Callee& callee) {
    if (std::ranges::count(all, callee.label, &Callee::label) == 0) all.push_back(callee);
  };
  for (const Callee& callee : callees) {
    for (const Callee& rival : rivals_of(callee)) {
      const bool runs = device == Device::cuda || !rival.cuda_only;
      if (runs && takes_range(rival, range)) add(rival);
    }
    add(callee);
  }
  return all;
}

std::vector<Measurement> compare(const std::vector<Callee>& callees, const CallInputs& problem,
                                 const LoopShapeChoice& choice, const Progress& progress) {
  std::vector<Runner> runners;
  std::vector<runtime::Contender> contenders;
  std::vector<Measurement> measurements;
  for (const Callee& callee : callees) {
    progress("Tuning and checking", static_cast<double>(runners.size()) / callees.size());
    const Runner& runner = runners.emplace_back(tuned_runner(callee, problem, choice));
    contenders.push_back(runner.contender());
    measurements.push_back({.label = callee.label,
                            .shape = runner.shape(),
                            .registers = runner.registers(),
                            .errors = runner.check(),
                            .calls = runner.calls()});
  }
  progress("Tuning and checking", 1);

  const std::vector<runtime::Summary> times =
      runtime::time_contenders(contenders, runtime::stopwatch_for(problem.device()));
  for (std::size_t i = 0; i < callees.size(); ++i) measurements[i].kernel_ms = times[i];
  for (std::size_t i = 0; i < callees.size(); ++i) {
    Measurement& measurement = measurements[i];
    const Measurement& baseline = measurements[baseline_of(callees[i], callees)];
    const bool in_library = std::ranges::count(library(), baseline.label, &Callee::label) > 0;
    if (&baseline != &measurement || in_library) measurement.baseline = baseline.label;
    measurement.speedup = baseline.ns_per_call() / measurement.ns_per_call();
    if (problem.mode() == Mode::memory) {
      measurement.gigabytes_per_second = runners[i].streamed_bytes() / (1e6 * times[i].median);
    }
  }
  return measurements;
}

}  // namespace polytrig::apps::calls
