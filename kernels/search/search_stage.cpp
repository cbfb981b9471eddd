#include "kernels/search/search_stage.hpp"

#include <utility>

#include "kernels/families/ratio.hpp"
#include "kernels/proof/prove.hpp"
#include "kernels/search/acceptance.hpp"
#include "kernels/search/coefficient_tuning.hpp"
#include "kernels/verify/samples.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

constexpr std::size_t kSmallSample = 1 << 11;
constexpr std::size_t kLargeSample = 1 << 16;  // More than there are halves.

/// Tuning seldom takes more than this factor off an error.
constexpr double kTunableFactor = 1.6;
constexpr std::size_t kMaxTunedInLevel = 6;

/// A smaller factor is assumed for widened programs, whose error is mostly the last rounding, and
/// after so many tunings that did not reach the budget.
constexpr double kSlightFactor = 1.1;
constexpr std::size_t kPatientTunings = 18;

/// A candidate that fails its check is tuned again with the inputs that it failed at, unless
/// its error passed the budget by far.
constexpr int kChecksOfCandidate = 4;
constexpr double kRetriedExcess = 1.08;

/// A proof that runs out of cells takes seconds. Once two of an expression's have, the next is
/// tried only for a candidate that is this many times as accurate, and so needs fewer.
constexpr double kMarginForProof = 16;

/// A refusal does not wait for a sweep on the CPU of more operations than this: about four seconds
/// on two cores. The reference counts as so many operations at each input.
constexpr double kSlotsOfQuickSweep = 1.5e11;
constexpr int kSlotsOfReference = 20;

/// With a given degree, more parts in the reduction must gain this factor to be worth their cost.
constexpr double kWorthwhileGain = 1.25;

}  // namespace

SearchStage::SearchStage(Goal goal, Stage stage, Device device, Progress progress)
    : goal_(std::move(goal)),
      stage_(std::move(stage)),
      device_(device),
      progress_(std::move(progress)) {
  make_candidates(true);
}

void SearchStage::make_candidates(bool may_prune) {
  progress_("fitting candidates", 0);
  const Setting& setting = stage_.setting;
  const SampleSet sample_set = make_sample_set(setting.subject, goal_.demands, kSmallSample);
  DegreeScan scan = candidates_for(goal_, setting, sample_set, may_prune);
  refusal_ = scan.refusal;
  is_pruned_ = scan.is_pruned;
  levels_.clear();
  least_sampled_ = {INFINITY};
  shortfalls_.clear();
  std::ranges::stable_sort(scan.candidates, {}, [](const Candidate& c) { return c.score.error; });
  for (Candidate& candidate : scan.candidates) {
    if (std::isinf(penalised(candidate.score))) continue;
    if (levels_.empty()) {
      least_sampled_ = {candidate.score.error, sample_set.inputs()[candidate.score.error_sample]};
    }
    const Price price = price_of(candidate);
    levels_[price].push_back({std::move(candidate)});
  }
}

Function SearchStage::function_of(const Candidate& candidate) const {
  Function function = stage_.frame;
  function.fast = program_of(candidate);
  return function;
}

SearchStage::Price SearchStage::price_of(const Candidate& candidate) const {
  const Function function = function_of(candidate);
  Cost cost = cost_of(function);
  // An IEEE quotient or root starts from the SFU too.
  for (const Step& step : function.fast.value().steps) {
    cost.sfu_operations +=
        int{step.operation == Operation::divide || step.operation == Operation::sqrt};
  }
  return {goal_.target == CodeTarget::cuda ? cycles_in_loop(cost) : cost.issue_slots,
          cost.issue_slots, cost.wide_reads};
}

double SearchStage::target_error() const {
  if (!goal_.degree) return goal_.demands.budget.limit;
  double least = INFINITY;
  for (const auto& [price, level] : levels_)
    least = std::min(least, level[0].candidate.score.error);
  return kWorthwhileGain * least;
}

bool SearchStage::is_promising(const Candidate& candidate) const {
  const auto known = shortfalls_.find(candidate.form.get());
  const double expected = candidate.score.error * (known == shortfalls_.end() ? 1 : known->second);
  return candidate.score.miss == 0 && std::isfinite(expected) &&
         expected <= std::min(goal_.demands.budget.limit, provable_error_);
}

const SampleSet& SearchStage::large_sample() {
  if (!large_sample_)
    large_sample_ = make_sample_set(stage_.setting.subject, goal_.demands, kLargeSample);
  return *large_sample_;
}

void SearchStage::tune_all(const std::vector<Entry*>& entries) {
  const SampleSet& sample_set = large_sample();
  parallel_for(entries.size(), [&](std::size_t i) {
    Entry& entry = *entries[i];
    if (!std::exchange(entry.is_tuned, true)) entry.candidate = tuned(entry.candidate, sample_set);
  });
}

std::optional<CheckResult> SearchStage::check_and_retune(Candidate& candidate) {
  const ErrorBudget& budget = goal_.demands.budget;
  for (int attempt = 1; is_promising(candidate); ++attempt) {
    const CheckResult findings = check_function(function_of(candidate), goal_.name, device_, budget,
                                                progress_, goal_.demands);
    if (meets(findings, goal_)) return findings;
    if (findings.proved_error && !findings.sampled && !is_named(goal_.subject)) {
      // Where a proof loses track of the steps, it does so at any degree.
      if (std::isinf(*findings.proved_error)) {
        shortfalls_[candidate.form.get()] = INFINITY;
      } else if (++unfinished_proofs_ >= 2) {
        provable_error_ = candidate.score.error / kMarginForProof;
      }
    }

    // Inputs that defeat one candidate tend to defeat similar ones, so they join the sample.
    large_sample_.value().add(findings.offenders);
    const double error = worst_by(budget.metric, findings).error;
    const bool missed_property = !keeps_properties(findings, goal_.demands);
    // The error of doubles is a bound on their roundings, which no tuning takes back. It is cheap
    // to estimate, so each candidate gets its own.
    const bool bounded = goal_.subject.type == Type::f64;
    const bool close = missed_property || (!bounded && error < kRetriedExcess * budget.limit);
    if (!close || attempt == kChecksOfCandidate || candidate.polynomials.empty()) {
      if (!missed_property && !bounded)
        shortfalls_[candidate.form.get()] = error / candidate.score.error;
      candidate.score.error = error;
      break;
    }
    candidate = tuned(candidate, large_sample());
  }
  return std::nullopt;
}

std::optional<SearchResult> SearchStage::find_winner() {
  std::optional<SearchResult> winner = cheapest_that_passes();
  if (winner || !is_pruned_) return winner;
  // The sample takes the SFU for ideal, so what seemed to do may have failed its check.
  make_candidates(false);
  return cheapest_that_passes();
}

std::optional<SearchResult> SearchStage::cheapest_that_passes() {
  const double target = target_error();
  const bool widened = stage_.setting.arithmetic != goal_.subject.type;
  std::size_t tuned_in_vain = 0;
  for (auto& [price, level] : levels_) {
    const double factor =
        widened || tuned_in_vain >= kPatientTunings ? kSlightFactor : kTunableFactor;
    const double limit = target * (goal_.degree ? 1 : factor);
    std::vector<Entry*> near;
    for (Entry& entry : level) {
      if (entry.candidate.score.error <= limit) near.push_back(&entry);
    }
    if (near.empty()) continue;
    near.resize(std::min(near.size(), kMaxTunedInLevel));
    progress_("tuning coefficients", 0);
    tune_all(near);
    std::ranges::stable_sort(near, {}, [](Entry* e) { return penalised(e->candidate.score); });
    for (Entry* entry : near) {
      Candidate& candidate = entry->candidate;
      if (!candidate.polynomials.empty())
        candidate.score = large_sample().score(program_of(candidate));
      const std::optional<CheckResult> findings = check_and_retune(candidate);
      if (!findings) continue;
      SearchResult winner{function_of(candidate), describe(candidate), *findings};
      const double error = worst_by(goal_.demands.budget.metric, *findings).error;
      winner.table = table_around(price, {winner.method, cost_of(winner.function), error, true});
      return winner;
    }
    tuned_in_vain += near.size();
  }
  return std::nullopt;
}

std::optional<ClosestError> SearchStage::error_without_check(const Candidate& candidate) {
  const FunctionSpec& spec = stage_.setting.subject;
  const ErrorBudget& budget = goal_.demands.budget;
  const Score& score = candidate.score;
  if (is_sinusoid(spec) || score.miss > 0 || !(score.error > budget.limit)) return std::nullopt;
  const Function function = function_of(candidate);
  if (spec.type == Type::f64) {
    const auto [bound, peak] = prove_error(function.fast.value(), spec, {budget.metric},
                                           kCloseTolerance, ProofEffort::quick);
    if (!std::isfinite(peak.error)) return std::nullopt;
    if (!function.fallback && bound <= 2 * peak.error) return ClosestError{{bound, peak.input}};
    return ClosestError{{std::max(peak.error, score.error), peak.input}, false};
  }
  const FunctionSpec swept = checked_spec(goal_.subject);
  const double effort = static_cast<double>(finite_input_count(swept)) * result_count(swept) *
                        (cost_of(function).issue_slots + kSlotsOfReference);
  if (spec.type != Type::f32 || device_ == Device::cuda || effort <= kSlotsOfQuickSweep) {
    return std::nullopt;
  }
  const SampleSet& sample_set = large_sample();
  const Score sampled = sample_set.score(program_of(candidate));
  return ClosestError{{sampled.error, sample_set.inputs()[sampled.error_sample]}, false};
}

ClosestError SearchStage::best_possible_error() {
  std::vector<Entry*> entries;
  for (auto& [price, level] : levels_) {
    for (Entry& entry : level) entries.push_back(&entry);
  }
  const auto by_error = [](Entry* entry) { return penalised(entry->candidate.score); };
  std::ranges::stable_sort(entries, {}, by_error);
  const bool bounded = goal_.subject.type == Type::f64;
  entries.resize(std::min(entries.size(), bounded ? 2 * kMaxTunedInLevel : kMaxTunedInLevel / 2));
  // For an expression in doubles, the large sample would take seconds and change little.
  if (!bounded || is_named(goal_.subject)) tune_all(entries);
  parallel_for(bounded ? entries.size() : 0, [&](std::size_t i) {
    Candidate& candidate = entries[i]->candidate;
    const WorstCase peak =
        estimate_peak(program_of(candidate), stage_.setting.subject, goal_.demands.budget.metric);
    candidate.score.error = std::max(candidate.score.error, peak.error);
  });
  std::ranges::stable_sort(entries, {}, by_error);

  Demands any_error = goal_.demands;
  any_error.budget.limit = INFINITY;
  for (const Entry* entry : entries) {
    if (const auto quick = error_without_check(entry->candidate)) return *quick;
    const CheckResult findings = check_function(function_of(entry->candidate), goal_.name, device_,
                                                any_error.budget, progress_, any_error);
    if (satisfies(findings, any_error)) return {worst_by(any_error.budget.metric, findings)};
  }
  return {{INFINITY}};
}

std::vector<Alternative> SearchStage::table_around(const Price& price, const Alternative& chosen) {
  constexpr std::size_t kLinesEachWay = 3;
  // One line for each operation count; the last part of a price is too fine to show.
  const auto count_of = [](const Price& any) { return std::pair(any[0], any[1]); };
  std::map<std::pair<int, int>, Entry*> best;
  for (auto& [level_price, level] : levels_) {
    Entry*& leader = best.try_emplace(count_of(level_price), &level.front()).first->second;
    for (Entry& entry : level) {
      if (entry.candidate.score.error < leader->candidate.score.error) leader = &entry;
    }
  }
  std::vector<Entry*> cheaper;
  std::vector<Entry*> dearer;
  for (const auto& [count, entry] : best) {
    // A cheaper candidate that seems to keep the budget failed on more than the small sample.
    const bool misleads =
        !goal_.degree && entry->candidate.score.error <= goal_.demands.budget.limit;
    if (count < count_of(price) && !misleads) cheaper.push_back(entry);
    if (count > count_of(price) && dearer.size() < kLinesEachWay) dearer.push_back(entry);
  }
  tune_all(dearer);

  std::vector<Alternative> table;
  const auto add_if_more_accurate = [&](const Entry* entry) {
    const Candidate& candidate = entry->candidate;
    if (!table.empty() && candidate.score.error >= 0.95 * table.back().error) return;
    table.push_back({describe(candidate), cost_of(function_of(candidate)), candidate.score.error});
  };
  std::ranges::for_each(std::span(cheaper).last(std::min(cheaper.size(), kLinesEachWay)),
                        add_if_more_accurate);
  table.push_back(chosen);
  std::ranges::for_each(dearer, add_if_more_accurate);
  return table;
}

}  // namespace polytrig::kernels
