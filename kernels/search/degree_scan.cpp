#include "kernels/search/degree_scan.hpp"

#include <fmt/format.h>

#include <climits>
#include <map>
#include <mutex>
#include <variant>

#include "kernels/families/forms.hpp"
#include "kernels/verify/compiled.hpp"
#include "kernels/verify/ranking.hpp"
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

/// A form is dropped once it costs this many more operations than one that amply keeps the budget.
constexpr int kSpareSlots = 5;

/// Or once its error, at the rate of its last few degrees, would still be far above the budget at
/// the highest. An oscillation stalls the first degrees, so that is judged late.
constexpr std::size_t kDegreesInTrend = 4, kDegreesBeforeTrend = 10;

/// A rational has few terms, and its last are the slowest to fit. So it is judged earlier, and each
/// term to come is credited with at least this gain, since rationals converge by fits and starts.
constexpr std::size_t kTermsBeforeRationalTrend = 6;
constexpr double kGainOfRationalTerm = 16;

/// A candidate with more wrong values than this beside those of --exact is not worth repairing.
constexpr std::size_t kMaxRepairedValues = 2;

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
      if (scan.refusal.empty() && !form->approximands[i].rational) scan.refusal = *refusal;
      return false;
    }
    candidate.polynomials.push_back(std::get<Polynomial>(std::move(entry)));
  }
  const Program program = program_of(candidate);
  if (is_sinusoid(context.setting.subject) && cost_of(program).sfu_operations > 0) {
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

/// The scan of one form, which gives a term at a time to one of its polynomials.
class FormScan {
 public:
  FormScan(const ScanContext& context, const ProgramForm& form)
      : context_(&context), form_(std::make_shared<const ProgramForm>(form)) {
    for (const Approximand& approximand : form.approximands)
      terms_.push_back(approximand.min_terms);
  }

  /// Adds the next candidate, or several.
  void advance() {
    const bool added =
        errors_.empty() ? add_candidate(*context_, form_, terms_, found) : add_term();
    is_done = !added || terms_.empty() || has_run_its_course();
    if (!added) return;
    const Candidate& latest = found.candidates.back();
    slots = cost_of(program_of(latest)).issue_slots;
    if (penalised(latest.score) <= context_->goal.demands.budget.limit / 2) {
      ample_slots = std::min(ample_slots, slots);
    }
  }

  DegreeScan found;
  bool is_done = false;
  int slots = 0;              ///< Of the latest candidate.
  int ample_slots = INT_MAX;  ///< Of the first that keeps half the budget.

 private:
  /// A sine's polynomials count alike, so the term goes to the least accurate. Those of other forms
  /// do not, so each is tried, and the best becomes the latest candidate.
  bool add_term() {
    const std::vector<Polynomial> polynomials = found.candidates.back().polynomials;
    const std::vector<std::size_t> weakest_first =
        largest_indices(terms_.size(), is_sinusoid(context_->setting.subject) ? 1 : terms_.size(),
                        [&](std::size_t i) { return polynomials[i].fit_error; });
    const std::vector<int> before = terms_;
    std::optional<std::size_t> best;
    for (const std::size_t i : weakest_first) {
      std::vector<int> terms = before;
      ++terms[i];
      if (!can_grow(polynomials[i], max_degree(context_->setting.arithmetic)) ||
          !add_candidate(*context_, form_, terms, found)) {
        continue;
      }
      if (best &&
          !(found.candidates.back().score.error < 0.99 * found.candidates[*best].score.error)) {
        continue;
      }
      best = found.candidates.size() - 1;
      terms_ = terms;
    }
    if (best) std::swap(found.candidates[*best], found.candidates.back());
    return best.has_value();
  }

  bool has_run_its_course() {
    const ErrorBudget& budget = context_->goal.demands.budget;
    const FunctionSpec& spec = context_->setting.subject;
    const Candidate& latest = found.candidates.back();
    const double error = latest.score.error;
    const double truncation = truncation_error(latest, budget.metric, spec.type);
    const double least_error = errors_.empty() ? INFINITY : errors_.back();
    first_truncation_ = std::max(first_truncation_, truncation);
    idle_ = error < 0.99 * least_error || truncation > first_truncation_ / 16 ? 0 : idle_ + 1;
    errors_.push_back(std::min(least_error, error));
    if (error <= budget.limit) ++spares_;

    const int steps_in_degree = static_cast<int>(terms_.size());
    if (spares_ > kSpareDegrees * steps_in_degree || idle_ > kIdleDegrees * steps_in_degree)
      return true;
    return is_sinusoid(spec) ? truncation <= kNegligibleShare * error
                             : truncation == 0 || is_hopeless(latest);
  }

  [[nodiscard]] bool is_hopeless_rational(Polynomial rational) const {
    if (errors_.size() < kTermsBeforeRationalTrend) return false;
    const double rate = errors_[errors_.size() - 1 - kDegreesInTrend] / errors_.back();
    const double gain = std::max(std::pow(rate, 2.0 / kDegreesInTrend), kGainOfRationalTerm);
    double reached = errors_.back();
    for (; can_grow(rational, 0); rational.coefficients.push_back(0)) reached /= gain;
    return reached > 4 * context_->goal.demands.budget.limit;
  }

  [[nodiscard]] bool is_hopeless(const Candidate& latest) const {
    if (context_->setting.relative && terms_.size() == 1 &&
        latest.polynomials[0].approximand.rational && is_hopeless_rational(latest.polynomials[0])) {
      return true;
    }
    if (errors_.size() < kDegreesBeforeTrend * terms_.size()) return false;
    int steps_left = 0;
    for (const Polynomial& polynomial : latest.polynomials) {
      steps_left += (max_degree(context_->setting.arithmetic) - degree_of(polynomial)) /
                    polynomial.approximand.stride;
    }
    const std::size_t span = kDegreesInTrend * terms_.size();
    const double rate = errors_.back() / errors_[errors_.size() - 1 - span];
    // Smooth functions converge ever faster, which the square allows for.
    const double reached = errors_.back() * std::pow(rate * rate, 1.0 * steps_left / span);
    const bool has_begun = errors_.back() < errors_.front() / 4;
    return (has_begun || errors_.size() >= 2 * kDegreesBeforeTrend) &&
           !(reached <= 4 * context_->goal.demands.budget.limit);
  }

  const ScanContext* context_;
  std::shared_ptr<const ProgramForm> form_;
  std::vector<int> terms_;
  std::vector<double> errors_;  ///< The least so far, after each step.
  double first_truncation_ = 0;
  int spares_ = 0, idle_ = 0;
};

/// Advances the cheapest scans first, so that a dear form stops as soon as a cheap one will do.
std::vector<DegreeScan> scan_degrees(const ScanContext& context,
                                     const std::vector<ProgramForm>& forms, bool may_prune) {
  std::vector<FormScan> scans;
  scans.reserve(forms.size());
  for (const ProgramForm& form : forms) scans.emplace_back(context, form);
  const bool prunes = may_prune && !is_sinusoid(context.setting.subject);
  for (int level = 0; std::ranges::count(scans, false, &FormScan::is_done) > 0; level += 2) {
    parallel_for(scans.size(), [&](std::size_t i) {
      while (!scans[i].is_done && (!prunes || scans[i].slots <= level)) scans[i].advance();
    });
    const int ample = std::ranges::min_element(scans, {}, &FormScan::ample_slots)->ample_slots;
    if (prunes && level - kSpareSlots >= ample) break;
  }
  std::vector<DegreeScan> found;
  found.reserve(scans.size());
  for (FormScan& scan : scans) {
    found.push_back(std::move(scan.found));
    found.back().is_pruned = !scan.is_done;
  }
  return found;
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

/// No check of doubles could show that a bound holds without a clamp. So there the repaired copy
/// takes the candidate's place, unless the form itself keeps the bound.
void add_repaired_copies(const ScanContext& context, DegreeScan& scan) {
  const Demands& demands = context.goal.demands;
  for (std::size_t i = 0, count = scan.candidates.size(); i < count; ++i) {
    Candidate copy = scan.candidates[i];
    if (copy.score.error > 4 * demands.budget.limit || (copy.score.miss == 0 && !demands.bound)) {
      continue;
    }
    copy.repairs = context.sample_set.repairs_for(program_of(copy));
    if (copy.repairs.values.size() > kMaxRepairedValues + 2 * demands.exact.size() ||
        (takes_pair(context.setting.subject) && demands.exact.empty())) {
      copy.repairs.values.clear();
    }
    if (copy.repairs.is_empty()) continue;
    copy.score = context.sample_set.score(program_of(copy));
    const bool must_clamp = demands.bound && context.setting.subject.type == Type::f64 &&
                            (context.goal.bound_is_given || !copy.form->keeps_natural_bound);
    (must_clamp ? scan.candidates[i] : scan.candidates.emplace_back()) = std::move(copy);
  }
}

}  // namespace

DegreeScan candidates_for(const Goal& goal, const Setting& setting, const SampleSet& sample_set,
                          bool may_prune) {
  std::vector<ProgramForm> forms = forms_for(setting);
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
  std::vector<DegreeScan> scans =
      goal.degree ? std::vector<DegreeScan>(forms.size()) : scan_degrees(context, forms, may_prune);
  const bool in_halves = setting.arithmetic == Type::f16x2;
  const ResultBound bound = goal.demands.bound.value_or(ResultBound{});
  parallel_for(forms.size(), [&](std::size_t i) {
    if (goal.degree) {
      scans[i] =
          at_given_degree(context, std::make_shared<const ProgramForm>(forms[i]), *goal.degree);
    }
    if (goal.demands.properties || (in_halves && bound.lo == -1 && bound.hi == 1)) {
      add_clamped_copies(context, scans[i]);
    }
    if (!in_halves) add_repaired_copies(context, scans[i]);
  });

  DegreeScan all;
  for (DegreeScan& scan : scans) {
    if (all.refusal.empty()) all.refusal = scan.refusal;
    all.is_pruned |= scan.is_pruned;
    std::ranges::move(scan.candidates, std::back_inserter(all.candidates));
  }
  return all;
}

}  // namespace polytrig::kernels
