#include "kernels/search/degree_scan.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <variant>

#include "kernels/families/family.hpp"
#include "kernels/verify/compiled.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

/// Degrees rise until the polynomials cause less than this share of the error.
constexpr double kNegligibleShare = 1.0 / 1024;

/// Degrees past the first that meets the budget, as spares and as runners-up.
constexpr int kSpareDegrees = 2;

/// The scan ends after this many degrees in a row without gain: rounding errors then dominate.
constexpr int kIdleDegrees = 3;

/// Many forms share a polynomial. Safe to use from several threads at once.
class FitCache {
 public:
  /// The polynomial, or why there is none.
  using Entry = std::variant<Polynomial, std::string>;

  Entry fit(const Approximand& approximand, int terms) {
    std::unique_lock lock(mutex_);
    auto& [once, entry] = entries_[{approximand, terms}];
    lock.unlock();
    std::call_once(once, [&, &entry = entry] {
      try {
        entry = fit_polynomial(approximand, terms);
      } catch (const std::runtime_error& error) {
        entry = error.what();
      }
    });
    return entry;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<Approximand, int>, std::pair<std::once_flag, Entry>> entries_;
};

struct ScanContext {
  const Goal& goal;
  const Setting& setting;
  const SampleSet& sample_set;
  FitCache& cache;
};

/// Adds the form with these numbers of terms to `scan`, if it has a fit.
bool add_candidate(const ScanContext& context, const std::shared_ptr<const ProgramForm>& form,
                   const std::vector<int>& terms, DegreeScan& scan) {
  Candidate candidate{form};
  for (std::size_t i = 0; i < terms.size(); ++i) {
    FitCache::Entry entry = context.cache.fit(form->approximands[i], terms[i]);
    if (const auto* refusal = std::get_if<std::string>(&entry)) {
      if (scan.refusal.empty()) scan.refusal = *refusal;
      return false;
    }
    candidate.polynomials.push_back(std::get<Polynomial>(std::move(entry)));
  }
  const Program program = program_of(candidate);
  if (cost_of(program).sfu_operations > 0) {
    const Function function{context.setting.subject, program};
    const CompiledFunction compiled({definition_source(function, "f"), "f", function.subject, true},
                                    Device::cuda);
    candidate.score = context.sample_set.score(compiled.evaluate(context.sample_set.inputs()));
  } else {
    candidate.score = context.sample_set.score(program);
  }
  scan.candidates.push_back(std::move(candidate));
  return true;
}

/// Gives a term at a time to whichever polynomial is the least accurate.
DegreeScan scan_degrees(const ScanContext& context,
                        const std::shared_ptr<const ProgramForm>& form) {
  const ErrorBudget& budget = context.goal.demands.budget;
  const Type type = context.setting.subject.type;
  std::vector<int> terms;
  for (const Approximand& approximand : form->approximands) terms.push_back(approximand.min_terms);

  DegreeScan scan;
  double first_error = 0;
  double least_error = INFINITY;
  for (int spares = 0, idle = 0; add_candidate(context, form, terms, scan) && !terms.empty();) {
    const Candidate& latest = scan.candidates.back();
    const double error = latest.score.error;
    const double truncation = truncation_error(latest, budget.metric, type);
    first_error = std::max(first_error, truncation);
    idle = error < 0.99 * least_error || truncation > first_error / 16 ? 0 : idle + 1;
    least_error = std::min(least_error, error);
    if (error <= budget.limit) ++spares;

    const auto weakest = std::ranges::max_element(latest.polynomials, {}, &Polynomial::fit_error);
    const int steps_in_degree = static_cast<int>(terms.size());
    if (truncation <= kNegligibleShare * error || spares > kSpareDegrees * steps_in_degree ||
        idle > kIdleDegrees * steps_in_degree ||
        degree_of(*weakest) + weakest->approximand.stride >
            max_degree(context.setting.arithmetic)) {
      break;
    }
    ++terms[weakest - latest.polynomials.begin()];
  }
  return scan;
}

/// The goal's degree is that of the odd polynomial, where there is one; the even one has one more.
DegreeScan at_given_degree(const ScanContext& context,
                           const std::shared_ptr<const ProgramForm>& form, int degree) {
  const std::vector<Approximand>& approximands = form->approximands;
  const bool lone = approximands.size() == 1;
  DegreeScan scan;
  std::vector<int> terms;
  for (const Approximand& approximand : approximands) {
    const int top = !lone && approximand.first_power == 0 ? degree + degree % 2 : degree;
    if (top < approximand.first_power) return scan;
    terms.push_back((top - approximand.first_power) / approximand.stride + 1);
    if (terms.back() < approximand.min_terms) return scan;
  }
  add_candidate(context, form, terms, scan);
  return scan;
}

/// Tuning usually keeps results within 1 at no cost. Where it cannot, a clamp does.
void add_clamped_copies(const ScanContext& context, DegreeScan& scan) {
  for (Candidate copy : std::vector(scan.candidates)) {
    if (copy.polynomials.empty() || copy.score.error > 4 * context.goal.demands.budget.limit)
      continue;
    copy.clamped = true;
    copy.score = context.sample_set.score(program_of(copy));
    scan.candidates.push_back(std::move(copy));
  }
}

}  // namespace

DegreeScan candidates_for(const Goal& goal, const Setting& setting, const SampleSet& sample_set) {
  std::vector<ProgramForm> forms = family_of(setting.subject).forms(setting);
  for (ProgramForm& form : forms) {
    if (setting.arithmetic == setting.subject.type) break;
    form.description += fmt::format(", in {}", spelling_of(setting.arithmetic));
    form.assemble = [wide = form.assemble, type = setting.subject.type](const auto& polynomials) {
      Program program = wide(polynomials);
      program.caller_type = type;
      return program;
    };
  }
  FitCache cache;
  const ScanContext context{goal, setting, sample_set, cache};
  std::vector<DegreeScan> scans(forms.size());
  parallel_for(forms.size(), [&](std::size_t i) {
    const auto form = std::make_shared<const ProgramForm>(forms[i]);
    scans[i] =
        goal.degree ? at_given_degree(context, form, *goal.degree) : scan_degrees(context, form);
    if (goal.demands.properties) add_clamped_copies(context, scans[i]);
  });

  DegreeScan all;
  for (DegreeScan& scan : scans) {
    if (all.refusal.empty()) all.refusal = scan.refusal;
    std::ranges::move(scan.candidates, std::back_inserter(all.candidates));
  }
  return all;
}

}  // namespace polytrig::kernels
