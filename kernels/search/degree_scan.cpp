#include "kernels/search/degree_scan.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <variant>

#include "kernels/families/function.hpp"
#include "kernels/search/catalog.hpp"
#include "kernels/verify/compiled.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

/// Degrees rise until the polynomials cause less than this share of the error.
constexpr double kNegligibleShare = 1.0 / 1024;

/// Degrees past the first that meets the budget, as spares and as runners-up.
constexpr int kSpareDegrees = 2;

/// Degrees in a row that may bring no gain once the error is small: rounding has taken over.
constexpr int kIdleDegrees = 3;

/// Many shapes share a polynomial. Safe to use from several threads at once.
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

struct Climb {
  const Goal& goal;
  const Setting& setting;
  const SampleSet& sample_set;
  FitCache& cache;
};

/// Adds the shape with these numbers of terms to `field`, if it has a fit.
bool add_rung(const Climb& climb, const std::shared_ptr<const ProgramForm>& form,
              const std::vector<int>& terms, DegreeScan& field) {
  Candidate candidate{form};
  for (std::size_t i = 0; i < terms.size(); ++i) {
    FitCache::Entry entry = climb.cache.fit(form->approximands[i], terms[i]);
    if (const auto* refusal = std::get_if<std::string>(&entry)) {
      if (field.refusal.empty()) field.refusal = *refusal;
      return false;
    }
    candidate.polynomials.push_back(std::get<Polynomial>(std::move(entry)));
  }
  const Program program = program_of(candidate);
  if (cost_of(program).sfu_operations > 0) {
    const Function function{climb.setting.subject, program};
    const CompiledFunction compiled({definition_source(function, "f"), "f", function.subject, true},
                                    Device::cuda);
    candidate.score = climb.sample_set.score(compiled.evaluate(climb.sample_set.inputs()));
  } else {
    candidate.score = climb.sample_set.score(program);
  }
  field.candidates.push_back(std::move(candidate));
  return true;
}

/// Gives a term at a time to whichever polynomial is the least accurate.
DegreeScan climb_degrees(const Climb& climb, const std::shared_ptr<const ProgramForm>& form) {
  const ErrorBudget& budget = climb.goal.demands.budget;
  const Type type = climb.setting.subject.type;
  std::vector<int> terms;
  for (const Approximand& approximand : form->approximands) terms.push_back(approximand.min_terms);

  DegreeScan field;
  double first_error = 0;
  double least_error = INFINITY;
  for (int spares = 0, idle = 0; add_rung(climb, form, terms, field) && !terms.empty();) {
    const Candidate& rung = field.candidates.back();
    const double error = rung.score.error;
    const double truncation = truncation_error(rung, budget.metric, type);
    first_error = std::max(first_error, truncation);
    idle = error < 0.99 * least_error || truncation > first_error / 16 ? 0 : idle + 1;
    least_error = std::min(least_error, error);
    if (error <= budget.limit) ++spares;

    const auto weakest = std::ranges::max_element(rung.polynomials, {}, &Polynomial::fit_error);
    const int steps_in_degree = static_cast<int>(terms.size());
    if (truncation <= kNegligibleShare * error || spares > kSpareDegrees * steps_in_degree ||
        idle > kIdleDegrees * steps_in_degree ||
        degree_of(*weakest) + weakest->approximand.stride > max_degree(climb.setting.arithmetic)) {
      break;
    }
    ++terms[weakest - rung.polynomials.begin()];
  }
  return field;
}

/// The goal's degree is that of the odd polynomial, where there is one; the even one has one more.
DegreeScan at_given_degree(const Climb& climb, const std::shared_ptr<const ProgramForm>& form,
                           int degree) {
  const bool trigonometric = is_trigonometric(climb.setting.subject);
  const std::vector<Approximand>& approximands = form->approximands;
  DegreeScan field;
  const bool lone = approximands.size() == 1;
  if (trigonometric && lone &&
      (approximands[0].first_power != degree % 2 || result_count(climb.setting.subject) == 2)) {
    return field;
  }
  std::vector<int> terms;
  for (const Approximand& approximand : approximands) {
    const int top = !lone && approximand.first_power == 0 ? degree + degree % 2 : degree;
    if (top < approximand.first_power) return field;
    terms.push_back((top - approximand.first_power) / approximand.stride + 1);
    if (terms.back() < approximand.min_terms) return field;
  }
  add_rung(climb, form, terms, field);
  return field;
}

/// Tuning usually keeps results within 1 at no cost. Where it cannot, a clamp does.
void add_clamped_twins(const Climb& climb, DegreeScan& field) {
  for (Candidate twin : std::vector(field.candidates)) {
    if (twin.polynomials.empty() || twin.score.error > 4 * climb.goal.demands.budget.limit)
      continue;
    twin.clamped = true;
    twin.score = climb.sample_set.score(program_of(twin));
    field.candidates.push_back(std::move(twin));
  }
}

}  // namespace

DegreeScan candidates_for(const Goal& goal, const Setting& setting, const SampleSet& sample_set) {
  std::vector<ProgramForm> forms = forms_for(goal, setting);
  if (setting.arithmetic != setting.subject.type) {
    for (ProgramForm& form : forms)
      form.description += fmt::format(", in {}", spelling_of(setting.arithmetic));
  }
  FitCache cache;
  const Climb climb{goal, setting, sample_set, cache};
  std::vector<DegreeScan> fields(forms.size());
  parallel_for(forms.size(), [&](std::size_t i) {
    const auto form = std::make_shared<const ProgramForm>(forms[i]);
    fields[i] =
        goal.degree ? at_given_degree(climb, form, *goal.degree) : climb_degrees(climb, form);
    if (goal.demands.properties) add_clamped_twins(climb, fields[i]);
  });

  DegreeScan all;
  for (DegreeScan& field : fields) {
    if (all.refusal.empty()) all.refusal = field.refusal;
    std::ranges::move(field.candidates, std::back_inserter(all.candidates));
  }
  return all;
}

}  // namespace polytrig::kernels
