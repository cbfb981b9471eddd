// One stage of the search. Candidates are taken from cheap to dear; those that come near the budget
// on a small sample are tuned on a large one, and those that then meet it are checked in full.
#pragma once

#include <cmath>
#include <map>
#include <optional>

#include "kernels/search/degree_scan.hpp"
#include "kernels/search/search.hpp"
#include "kernels/search/stage.hpp"

namespace polytrig::kernels {

/// What a refusal states.
struct ClosestError {
  WorstCase worst;
  bool is_checked = true;  ///< If not, it is a sample's, since a check would take too long.
};

class SearchStage {
 public:
  SearchStage(Goal goal, Stage stage, Device device, Progress progress);

  /// The cheapest candidate that meets the goal.
  std::optional<SearchResult> find_winner();

  /// The least error on the small sample, before any tuning; infinite if there is no candidate.
  [[nodiscard]] WorstCase least_sampled_error() const { return least_sampled_; }

  /// The error of the most accurate candidate; infinite if there is none.
  ClosestError best_possible_error();

  [[nodiscard]] bool is_empty() const { return levels_.empty(); }

  /// The solver's message for the first form that it could not fit.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

 private:
  /// What the search minimises (slots or cycles), and two counts that break ties.
  using Price = std::array<int, 3>;

  struct Entry {
    Candidate candidate;
    bool is_tuned = false;
  };

  [[nodiscard]] Function function_of(const Candidate& candidate) const;
  [[nodiscard]] Price price_of(const Candidate& candidate) const;
  [[nodiscard]] bool is_promising(const Candidate& candidate) const;
  [[nodiscard]] double target_error() const;

  void make_candidates(bool may_prune);
  std::optional<SearchResult> cheapest_that_passes();
  const SampleSet& large_sample();
  void tune_all(const std::vector<Entry*>& entries);
  std::optional<CheckResult> check_and_retune(Candidate& candidate);
  [[nodiscard]] std::optional<ClosestError> error_without_check(const Candidate& candidate);
  std::vector<Alternative> table_around(const Price& price, const Alternative& chosen);

  Goal goal_;
  Stage stage_;
  Device device_;
  Progress progress_;
  std::map<Price, std::vector<Entry>> levels_;  ///< Candidates by price, each in order of error.
  std::optional<SampleSet> large_sample_;
  WorstCase least_sampled_;
  std::string refusal_;
  bool is_pruned_ = false;
  int unfinished_proofs_ = 0;
  double provable_error_ = INFINITY;  ///< Candidates that err by more are not worth a proof.
  /// For forms that have failed a check, by what factor the sample understated their error.
  std::map<const ProgramForm*, double> shortfalls_;
};

}  // namespace polytrig::kernels
