#include "experiments/workloads/recommend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "apps/user_kernel/flags.hpp"
#include "apps/user_kernel/report.hpp"
#include "apps/user_kernel/search.hpp"
#include "experiments/compare.hpp"
#include "experiments/results.hpp"

namespace polytrig::experiments {
namespace {

using Flags = std::vector<std::string>;

/// A kernel that takes at most this many times as long as a copy of its bytes is bound by memory.
constexpr double kMemoryBoundRatio = 1.5;

/// From the simplest to ship. A header for the whole file also reaches kernels that were not
/// measured.
enum class Change { flags, patch, intrinsics_for_file, functions_for_file };

struct Proposal {
  const Json* record = nullptr;  ///< Null for a baseline.
  std::string name;
  Change change = Change::flags;
  Flags added, dropped;
  double speedup = 1;  ///< 1 unless it differs measurably from the original in its own batch.
  double error = 0;

  [[nodiscard]] bool keeps_flags() const { return added.empty() && dropped.empty(); }
  [[nodiscard]] bool changes_nothing() const { return change == Change::flags && keeps_flags(); }
};

double error_in(const Json& value) { return value.is_number() ? value.get<double>() : INFINITY; }

double measurable_speedup(const Json& baseline_ms, const Json& ms) {
  const runtime::Summary before = summary_from(baseline_ms);
  const runtime::Summary after = summary_from(ms);
  return judge(before, after) == Verdict::indistinguishable ? 1 : before.median / after.median;
}

Flags flags_not_in(Flags flags, const Flags& others) {
  std::erase_if(flags,
                [&](const std::string& flag) { return std::ranges::count(others, flag) > 0; });
  return flags;
}

Proposal proposal_of(const Json& record) {
  const Json& details = record.at("details");
  const Flags project = details.value("project_flags", Flags());
  const Flags flags = details.value("nvcc_flags", Flags());
  const Change for_file =
      details.contains("valid_to") ? Change::functions_for_file : Change::intrinsics_for_file;
  return {
      &record,
      details.at("name"),
      record.contains("diff")     ? Change::patch
      : record.contains("header") ? for_file
                                  : Change::flags,
      flags_not_in(flags, project),
      flags_not_in(project, flags),
      measurable_speedup(record.at("baselines").at("original").at("time_ms"), record.at("time_ms")),
      error_in(record.at("errors").at("rel_l2"))};
}

/// The first is the project as it is. `measured` is any of the records that succeeded.
std::vector<Proposal> proposals_of(const std::vector<Json>& records, const Json& measured) {
  const Json& details = measured.at("details");
  const Json errors = details.value("baseline_rel_l2", Json::object());
  const Json& baselines = measured.at("baselines");
  std::vector<Proposal> proposals = {
      {.name = "original", .error = error_in(errors.value("original", Json(0)))}};
  const Flags fast_math =
      flags_not_in({apps::user_kernel::kFastMathOption}, details.value("project_flags", Flags()));
  if (errors.contains("fast_math") && baselines.contains("fast_math") && !fast_math.empty()) {
    proposals.push_back({.name = "fast_math",
                         .added = fast_math,
                         .speedup = measurable_speedup(baselines["original"]["time_ms"],
                                                       baselines["fast_math"]["time_ms"]),
                         .error = error_in(errors["fast_math"])});
  }
  for (const Json& record : records) {
    if (!succeeded(record)) continue;
    const Proposal proposal = proposal_of(record);
    const auto is_repeat = [&](const Proposal& earlier) {
      return proposal.change == Change::flags && earlier.change == Change::flags &&
             proposal.added == earlier.added && proposal.dropped == earlier.dropped;
    };
    if (std::ranges::none_of(proposals, is_repeat)) proposals.push_back(proposal);
  }
  return proposals;
}

/// Among the original and those that `admits`. It is the original if none keeps the budget.
template <class Test>
const Proposal& best_proposal(const std::vector<Proposal>& proposals, double budget, Test admits) {
  std::vector<apps::user_kernel::Standing> standings;
  standings.reserve(proposals.size());
  for (const Proposal& proposal : proposals) {
    standings.push_back({proposal.changes_nothing() || admits(proposal) ? proposal.speedup : 0,
                         proposal.error,
                         2 * static_cast<int>(proposal.change) + (proposal.keeps_flags() ? 0 : 1)});
  }
  return proposals[apps::user_kernel::preferred(standings, budget).value_or(0)];
}

std::string action_text(const Proposal& proposal) {
  std::vector<std::string> steps;
  if (proposal.change == Change::patch) steps.emplace_back("apply the patch");
  if (proposal.change > Change::patch) steps.emplace_back("compile with -include recommended.cuh");
  if (!proposal.added.empty())
    steps.push_back(fmt::format("use {}", fmt::join(proposal.added, " ")));
  if (!proposal.dropped.empty())
    steps.push_back(fmt::format("drop {}", fmt::join(proposal.dropped, " ")));
  return fmt::format("{}", fmt::join(steps, ", and "));
}

/// `subject` is the word for a proposal that is no substitute for the whole file.
std::string merit_text(const Proposal& proposal, std::string_view subject) {
  return fmt::format("{} is {} the original, with a relative L2 error of {:.1e}",
                     proposal.change > Change::patch ? proposal.name : subject,
                     proposal.speedup == 1
                         ? "as fast as"
                         : fmt::format("{:.2f} times as fast as", proposal.speedup),
                     proposal.error);
}

std::string why_nothing_pays(const std::vector<Proposal>& proposals, double budget,
                             const Json& measured) {
  std::vector<Proposal> faster = proposals;
  std::erase_if(faster, [](const Proposal& proposal) { return proposal.speedup <= 1; });
  if (!faster.empty()) {
    const Proposal nearest = std::ranges::min(faster, {}, &Proposal::error);
    return fmt::format("No faster method stays within max_rel_l2 = {:g}.\nThe nearest: {}.\n",
                       budget, merit_text(nearest, nearest.name));
  }
  const double copy_ms = measured["details"].value("copy_ms", 0.0);
  const double ms = summary_from(measured["baselines"]["original"]["time_ms"]).median;
  if (ms > kMemoryBoundRatio * copy_ms) {
    return "Nothing pays: no method is measurably faster.\n";
  }
  return fmt::format(
      "It is bound by memory: nothing pays.\n"
      "The kernel takes {:.3g} ms, and merely to copy as many bytes takes {:.3g} ms.\n",
      ms, copy_ms);
}

std::string patch_text(const Json& details, const std::filesystem::path& folder) {
  std::string text =
      fmt::format("{} adds the functions of {}.\nApply it with patch -p1 in '{}'.\n",
                  (folder / kAdvicePatch).string(), (folder / kAdviceHeader).string(),
                  details.value("patch_folder", "."));
  if (const auto cost = field_of<double>(details, "any_range_cost")) {
    text += fmt::format(
        "Some hold only on the ranges above. -DPOLYTRIG_TRAP_OUT_OF_RANGE traps outside them.\n"
        "-DPOLYTRIG_ANY_RANGE makes them right everywhere, and takes {:.2f} times as long.\n",
        *cost);
  }
  return text;
}

std::string header_text(const Json& details, const std::filesystem::path& header) {
  std::string text = fmt::format(
      "{} reaches sinf, cosf and sincosf in every kernel of the file, and no other spelling.\n",
      header.string());
  if (const auto limit = field_of<double>(details, "valid_to")) {
    text += fmt::format("It holds for angles within +-{} only.\n", *limit);
  }
  return text;
}

/// A kernel that a small error can stop may also be stopped by the advice, on other data.
std::string faults_text(const std::vector<Json>& records) {
  std::set<std::string> places;
  for (const Json& record : records) {
    if (!succeeded(record)) continue;
    for (const Json& fault : record["details"].value("faults", Json::array())) {
      for (const Json& suspect : fault) places.insert(suspect.value("place", ""));
    }
  }
  if (places.empty()) return "";
  return fmt::format(
      "Take care: with some substitutes at {}, the kernel faulted or did not end.\n"
      "They were dropped, but on other data a smaller error may do the same.\n",
      fmt::join(places, ", "));
}

}  // namespace

Recommendation recommend(const std::vector<Json>& records, double budget,
                         const std::filesystem::path& header) {
  const auto measured = std::ranges::find_if(records, succeeded);
  if (measured == records.end()) return {.text = "No recommendation: nothing was measured."};
  const std::vector<Proposal> proposals = proposals_of(records, *measured);
  const Proposal& original = proposals[0];
  const Proposal& best = best_proposal(proposals, budget, [](const Proposal&) { return true; });
  // Who cannot take a flag, or cannot edit the file, is told the next best.
  const Proposal& patch = best.change == Change::patch
                              ? best
                              : best_proposal(proposals, budget, [](const Proposal& other) {
                                  return other.change == Change::patch && other.keeps_flags();
                                });
  const Proposal& for_file = best.change > Change::patch
                                 ? best
                                 : best_proposal(proposals, budget, [](const Proposal& other) {
                                     return other.change > Change::patch;
                                   });
  Recommendation result{
      .record = best.record, .per_call = patch.record, .whole_file = for_file.record};

  const Json& details = (patch.record != nullptr ? *patch.record : *measured).at("details");
  std::string text = apps::user_kernel::calls_table(details.value("calls", Json::array())) + '\n';
  if (original.error > budget) {
    text += fmt::format(
        "As the project compiles it, the kernel misses the budget: its error is {:.1e}.\n",
        original.error);
  }
  if (best.changes_nothing()) {
    text +=
        "Recommendation: keep the file as it is. " + why_nothing_pays(proposals, budget, *measured);
  } else {
    text += fmt::format("Recommendation, for max_rel_l2 = {:g}: {}.\n{}", budget, action_text(best),
                        merit_text(best, "That"));
    const double gain = original.error / best.error;
    text += gain >= 10 && std::isfinite(gain) ? fmt::format(", {:.0f} times less than now.\n", gain)
                                              : ".\n";
  }
  for (const Proposal& other : proposals) {
    if (&other == &best || other.name != "fast_math" || other.record != nullptr) continue;
    text += merit_text(other, "--use_fast_math alone") +
            (other.error > budget ? ", which misses the budget.\n" : ".\n");
  }
  if (patch.record != nullptr) {
    if (&patch != &best)
      text += merit_text(patch, "\nWith the flags as they are, the patch") + ".\n";
    text += patch_text(details, header.parent_path());
  }
  if (for_file.record != nullptr) {
    if (&for_file != &best)
      text += fmt::format("\nWithout an edit, {}: {}.\n", action_text(for_file),
                          merit_text(for_file, ""));
    text += header_text(for_file.record->at("details"), header);
  }
  const auto was_cut_short = [](const Json& record) {
    return succeeded(record) && record["details"].value("ran_out_of_time", false);
  };
  if (std::ranges::any_of(records, was_cut_short))
    text += "The search ran out of time; search_seconds gives it more.\n";
  text += faults_text(records);
  text.pop_back();
  result.text = text;
  return result;
}

}  // namespace polytrig::experiments
