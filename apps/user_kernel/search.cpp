#include "apps/user_kernel/search.hpp"

#include <algorithm>
#include <chrono>

namespace polytrig::apps::user_kernel {
namespace {

/// A change at one group can make room for one at another, but a third pass seldom finds more.
constexpr std::size_t kMaxPasses = 2;

/// Everything that was measured, so that nothing is measured twice.
class Trials {
 public:
  Trials(const Measure& measure, double budget) : measure_(measure), budget_(budget) {}

  void add(const std::vector<Assignment>& assignments) {
    std::vector<Assignment> fresh;
    for (const Assignment& assignment : assignments) {
      if (std::ranges::count(assignments_, assignment) > 0) continue;
      assignments_.push_back(assignment);
      fresh.push_back(assignment);
    }
    if (fresh.empty()) return;
    const std::vector<Standing> measured = measure_(fresh);
    for (std::size_t i = 0; i < fresh.size(); ++i) {
      Standing& standing = standings_.emplace_back(measured[i]);
      for (const Candidate* candidate : fresh[i]) {
        standing.complexity += candidate != nullptr ? candidate->complexity : 0;
      }
    }
  }

  [[nodiscard]] Assignment best() const {
    return assignments_[preferred(standings_, error_limit()).value_or(0)];
  }

  [[nodiscard]] Assignment fastest() const {
    const double limit = error_limit();
    const auto found = std::ranges::max_element(standings_, {}, [&](const Standing& standing) {
      return standing.error <= limit ? standing.speed : 0;
    });
    return assignments_[found - standings_.begin()];
  }

  [[nodiscard]] std::size_t size() const { return assignments_.size(); }

 private:
  [[nodiscard]] double error_limit() const {
    const double least = std::ranges::min(standings_, {}, &Standing::error).error;
    // Errors that are nearly the least come from something else than these calls.
    return least <= budget_ ? budget_ : 1.1 * least;
  }

  const Measure& measure_;
  double budget_;
  std::vector<Assignment> assignments_;
  std::vector<Standing> standings_;
};

/// The first leaves everything as it is.
std::vector<Assignment> uniform_assignments(const std::vector<CallGroup>& groups) {
  std::map<std::string, Assignment> by_recipe;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const Candidate& candidate : groups[g].candidates) {
      for (const std::string& recipe : candidate.recipes) {
        by_recipe.try_emplace(recipe, groups.size()).first->second[g] = &candidate;
      }
    }
  }
  std::vector<Assignment> assignments(1, Assignment(groups.size()));
  for (const auto& item : by_recipe) assignments.push_back(item.second);
  return assignments;
}

}  // namespace

std::optional<std::size_t> preferred(const std::vector<Standing>& standings, double budget) {
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < standings.size(); ++i) {
    if (standings[i].speed > 0 && standings[i].error <= budget) left.push_back(i);
  }
  if (left.empty()) return std::nullopt;
  const auto speed = [&](std::size_t i) { return standings[i].speed; };
  const auto error = [&](std::size_t i) { return standings[i].error; };
  const double top_speed = speed(std::ranges::max(left, {}, speed));
  std::erase_if(left, [&](std::size_t i) { return speed(i) * (1 + kEqualSpeed) < top_speed; });
  const double least_error = error(std::ranges::min(left, {}, error));
  std::erase_if(left, [&](std::size_t i) { return error(i) > kDecisiveErrorRatio * least_error; });
  return std::ranges::min(
      left, {}, [&](std::size_t i) { return std::pair(standings[i].complexity, error(i)); });
}

SearchOutcome search_assignment(const std::vector<CallGroup>& groups, double budget, double seconds,
                                const Measure& measure, const Progress& progress) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  Trials trials(measure, budget);
  progress("Timing substitutes in the kernel", 0);
  trials.add(uniform_assignments(groups));
  const std::size_t steps = kMaxPasses * groups.size();
  for (std::size_t step = 0; step < steps; ++step) {
    if (std::chrono::steady_clock::now() > deadline) return {trials.best(), trials.size(), true};
    progress("Timing substitutes in the kernel",
             static_cast<double>(step + 1) / static_cast<double>(steps + 1));
    const std::size_t g = step % groups.size();
    // The first pass collects gains that are too small to count alone. The second simplifies.
    std::vector<Assignment> neighbours(groups[g].candidates.size() + 1,
                                       step < groups.size() ? trials.fastest() : trials.best());
    neighbours.back()[g] = nullptr;
    for (std::size_t c = 0; c < groups[g].candidates.size(); ++c)
      neighbours[c][g] = &groups[g].candidates[c];
    trials.add(neighbours);
  }
  return {trials.best(), trials.size()};
}

}  // namespace polytrig::apps::user_kernel
