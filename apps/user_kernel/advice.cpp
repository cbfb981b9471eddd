#include "apps/user_kernel/advice.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <numeric>

#include "polytrig/error.hpp"
#include "support/parallel.hpp"

namespace polytrig::apps::user_kernel {
namespace {

/// Enough for a median that is good to about 1%.
constexpr runtime::TimingPlan kSearchTiming{.max_rounds = 7, .max_seconds = 10, .warm_up_ms = 30};

Replacements replacements_of(const std::vector<CallGroup>& groups, const Assignment& assignment) {
  Replacements replacements;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (assignment[g] == nullptr) continue;
    for (const std::size_t call : groups[g].calls) replacements[call] = assignment[g]->replacement;
  }
  return replacements;
}

/// The most accurate come first, so that the first to fault rules out all that would follow it.
std::vector<std::size_t> order_of_trial(const std::vector<Replacements>& choices) {
  std::vector<std::size_t> order(choices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    double digits = 0;
    for (const auto& item : choices[i]) digits += item.second.digits;
    return choices[i].empty() ? INFINITY : digits / static_cast<double>(choices[i].size());
  });
  return order;
}

double error_of_choice(Harness& harness, const Variant& variant, const Replacements& choice,
                       Alibis& alibis) {
  try {
    const double error = harness.check(variant).rel_l2_error;
    alibis.add(choice);
    return error;
  } catch (const std::runtime_error& error) {
    if (choice.empty()) throw;
    throw CandidateFault(error.what(), alibis.suspects_in(choice));
  }
}

/// Times each choice against `baseline`, in one run.
std::vector<Standing> measure_choices(Harness& harness, const Variant& baseline,
                                      const std::vector<Replacements>& choices,
                                      const std::vector<std::string>& flags, Alibis& alibis) {
  std::vector<std::unique_ptr<Variant>> variants(choices.size());
  parallel_for(choices.size(), [&](std::size_t i) {
    try {
      variants[i] = std::make_unique<Variant>(
          choices[i].empty() ? baseline : harness.build(choices[i], flags));
    } catch (const InputError&) {
      variants[i].reset();  // An older nvcc lacks some intrinsics.
    }
  });
  std::vector<Standing> standings(choices.size());
  std::vector<runtime::Contender> contenders = {harness.contender(baseline)};
  std::vector<std::size_t> timed;
  for (const std::size_t i : order_of_trial(choices)) {
    if (!variants[i] || !harness.fits(*variants[i])) continue;
    standings[i] = {1, error_of_choice(harness, *variants[i], choices[i], alibis)};
    if (choices[i].empty()) continue;
    contenders.push_back(harness.contender(*variants[i]));
    timed.push_back(i);
  }
  if (timed.empty()) return standings;
  const auto times =
      runtime::time_contenders(contenders, runtime::stopwatch_for(Device::cuda), kSearchTiming);
  for (std::size_t t = 0; t < timed.size(); ++t) {
    standings[timed[t]].speed = times[0].median / times[t + 1].median;
  }
  return standings;
}

/// The functions for every argument that can stand for those of the assignment.
Replacements without_range_limits(const std::vector<CallGroup>& groups,
                                  const Assignment& assignment) {
  std::vector<std::optional<Replacement>> made(groups.size());
  parallel_for(groups.size(), [&](std::size_t g) {
    if (assignment[g] == nullptr) return;
    made[g] = for_any_range(*assignment[g], [](const GenerateRequest& request) {
      return generate(request, Device::cuda);
    });
  });
  Replacements replacements;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const std::optional<Replacement>& replacement = made[g];
    if (!replacement) continue;
    for (const std::size_t call : groups[g].calls) replacements[call] = *replacement;
  }
  return replacements;
}

}  // namespace

void weigh_range_limits(Advice& advice, const Replacements& unlimited, double budget,
                        const MeasureReplacements& measure) {
  Replacements guarded = advice.replacements;
  bool has_short_range = false;
  for (auto& item : guarded) {
    Replacement& replacement = item.second;
    has_short_range |= replacement.range && !replacement.is_guarded;
    replacement.is_guarded = true;
  }
  if (!has_short_range) return;
  std::vector<Replacements> choices = {advice.replacements, guarded};
  if (!unlimited.empty()) choices.emplace_back(unlimited).insert(guarded.begin(), guarded.end());

  const std::vector<Standing> standings = measure(choices);
  const auto keeps_budget = [&](std::size_t i) {
    return standings[i].error <= std::max(budget, standings[0].error);
  };
  const bool takes_unlimited =
      !unlimited.empty() && keeps_budget(2) && standings[2].speed > standings[1].speed;
  const std::size_t safe = takes_unlimited ? 2 : 1;
  if (standings[safe].speed == 0) return;
  const double cost = standings[0].speed / standings[safe].speed;
  if (cost <= 1 + kEqualSpeed / 2 && keeps_budget(safe)) {
    advice.replacements = choices[safe];
    return;
  }
  advice.any_range_cost = cost;
  if (!takes_unlimited) return;
  for (const auto& [call, replacement] : unlimited) {
    advice.replacements[call].any_range_callee = replacement.callee;
    advice.replacements[call].definitions += replacement.definitions;
  }
}

std::vector<CallGroup> generate_candidates(const Harness& harness, double budget, double seconds,
                                           const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  return call_groups(
      harness.survey(), harness.description().kernel, budget, [&](const GenerateRequest& request) {
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
        if (spent.count() > seconds) throw CheckFailed("the time is up");
        {
          const std::lock_guard lock(mutex);
          progress("Generating " + request.function, spent.count() / seconds);
        }
        return generate(request, Device::cuda);
      });
}

Advice advise(Harness& harness, const Variant& as_written, const std::vector<CallGroup>& groups,
              const std::vector<std::string>& flags, double budget, double seconds,
              const Progress& progress) {
  if (groups.empty()) return {};
  Alibis alibis;
  const Measure measure = [&](const std::vector<Assignment>& assignments) {
    std::vector<Replacements> choices(assignments.size());
    std::ranges::transform(assignments, choices.begin(), [&](const Assignment& assignment) {
      return replacements_of(groups, assignment);
    });
    return measure_choices(harness, as_written, choices, flags, alibis);
  };
  const SearchOutcome outcome = search_assignment(groups, budget, seconds, measure, progress);
  Advice advice{.replacements = replacements_of(groups, outcome.assignment),
                .tried = outcome.tried,
                .ran_out_of_time = outcome.ran_out_of_time};
  progress("Timing a version for every argument", 1);
  weigh_range_limits(advice, without_range_limits(groups, outcome.assignment), budget,
                     [&](const std::vector<Replacements>& choices) {
                       return measure_choices(harness, as_written, choices, flags, alibis);
                     });
  return advice;
}

}  // namespace polytrig::apps::user_kernel
