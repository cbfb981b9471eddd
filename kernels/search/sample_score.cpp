#include "kernels/search/sample_score.hpp"

#include "kernels/families/ratio.hpp"
#include "kernels/verify/samples.hpp"

namespace polytrig::kernels {
namespace {

/// How far result number `r` is from having the Properties. A wrong zero counts as infinitely far,
/// since no change of coefficients mends its sign.
double property_miss(const std::vector<SpecialValue>& special_values, double x, int r,
                     double result) {
  for (const SpecialValue& special : special_values) {
    if (special.result != r || !is_same_number(special.x, x)) continue;
    if (special.value != 0) return std::abs(result - special.value);
    return is_same_number(result, special.value) ? 0 : INFINITY;
  }
  return std::max(std::abs(result) - 1, 0.0);
}

}  // namespace

double SampleSet::FixedValue::missed_by(double given) const {
  if (is_same_number(given, value) || (given == value && !has_sign)) return 0;
  const double distance = std::abs(given - value);
  return distance > 0 ? distance : INFINITY;
}

SampleSet::SampleSet(FunctionSpec spec, const Demands& demands)
    : whole_spec_(std::move(spec)), spec_(checked_spec(whole_spec_)), demands_(demands) {
  if (demands.properties) special_values_ = special_values_of(spec_);
}

void SampleSet::add(std::span<const double> inputs) {
  const std::size_t first = inputs_.size();
  const FunctionSpec finite = finite_part(spec_);
  std::ranges::copy_if(inputs, std::back_inserter(inputs_),
                       [&](double x) { return x >= finite.lo && x <= finite.hi; });
  const auto exact = ExactFunction(spec_).at_each(std::span(inputs_).subspan(first));
  exact_.insert(exact_.end(), exact.begin(), exact.end());
  fixed_.resize(inputs_.size());
}

void SampleSet::add_fixed_values() {
  constexpr int kInputsOnSide = 32;
  const auto add_value = [&](const SpecialValue& special, bool has_sign) {
    const std::size_t sample = inputs_.size();
    add(std::array{special.x});
    inputs_.resize(sample + 1, special.x);
    exact_.resize(sample + 1);
    fixed_.resize(sample + 1);
    fixed_.back() = FixedValue{special.value, special.result, has_sign};
  };
  for (SpecialValue special : fixed_values(spec_, kInputsOnSide)) {
    special.value = held_by(demands_.bound, special.value);
    if (special.property == nullptr) add_value(special, true);
  }
  for (const SpecialValue& special : exact_values(spec_, demands_.exact)) add_value(special, false);
}

void SampleSet::add_from(const SampleSet& other, std::size_t sample) {
  inputs_.push_back(other.inputs_[sample]);
  exact_.push_back(other.exact_[sample]);
  fixed_.push_back(other.fixed_[sample]);
}

void SampleSet::take_in(const Results& results, std::size_t first_sample,
                        std::optional<double> ratio_error, Score& score) const {
  const auto [lo, hi] = demands_.bound.value_or(ResultBound{});
  for (int r = 0; r < std::ssize(results); ++r) {
    for (std::size_t i = 0; i < results[r].size(); ++i) {
      const std::size_t sample = first_sample + i;
      const double x = inputs_[sample], result = results[r][i];
      const ExactValue& exact = exact_[sample][r];
      const std::optional<FixedValue>& fixed = fixed_[sample];
      double miss = fixed && fixed->result == r ? fixed->missed_by(result) : 0;
      if (exact.ulp > 0) {
        const double error = error_of(
            result, ratio_error ? for_every_pair(exact, spec_, x, *ratio_error) : exact, metric());
        if (error > score.error) {
          score.error = error;
          score.error_sample = sample;
        }
        if (demands_.properties)
          miss = std::max(miss, property_miss(special_values_, x, r, result));
        if (result < lo || result > hi) miss = std::max({miss, lo - result, result - hi});
        if (miss > 0)
          miss /= std::array{1.0, exact.ulp, exact.scale}.at(static_cast<int>(metric()));
      }
      if (miss > score.miss) {
        score.miss = miss;
        score.miss_sample = sample;
      }
    }
  }
}

Score SampleSet::score(const Program& program, double give_up_at) const {
  constexpr std::size_t kBatch = 512;
  const Program checked = checked_program(program, whole_spec_).value();
  Score score;
  for (std::size_t first = 0; first < inputs_.size() && penalised(score) < give_up_at;
       first += kBatch) {
    const auto batch = std::span(inputs_).subspan(first, std::min(kBatch, inputs_.size() - first));
    take_in(interpret(checked, batch), first, checked.ratio_error, score);
  }
  return score;
}

Score SampleSet::score(const Results& results) const {
  Score score;
  take_in(results, 0, std::nullopt, score);
  return score;
}

Repairs SampleSet::repairs_for(const Program& program) const {
  const Results results = interpret(checked_program(program, whole_spec_).value(), inputs_);
  const ResultBound bound = demands_.bound.value_or(ResultBound{});
  Repairs repairs;
  if (takes_pair(whole_spec_)) repairs.ratio = ratio_in(program, whole_spec_);
  for (int r = 0; r < std::ssize(results); ++r) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const ExactValue& exact = exact_[i][r];
      const double result = results[r][i];
      const double reach = exact.ulp == 0 ? 0 : 4 * (std::abs(result - exact.nearest) + exact.ulp);
      if (result - reach < bound.lo) repairs.bound.lo = bound.lo;
      if (result + reach > bound.hi) repairs.bound.hi = bound.hi;
      const std::optional<FixedValue>& fixed = fixed_[i];
      if (exact.ulp == 0 || !fixed || fixed->result != r || fixed->missed_by(result) == 0) continue;
      repairs.values.push_back({inputs_[i], fixed->value, r});
    }
  }
  return repairs;
}

SampleSet make_sample_set(const FunctionSpec& whole_spec, const Demands& demands,
                          std::size_t random_count) {
  constexpr std::uint64_t kSeed = 1000;  // Not one of those with which doubles are checked.
  SampleSet sample_set(whole_spec, demands);
  const FunctionSpec& spec = sample_set.subject();
  sample_set.add_fixed_values();
  sample_set.add(hard_inputs(spec));
  sample_set.add(finite_input_count(spec) <= random_count
                     ? all_inputs(spec)
                     : random_inputs(spec, random_count, kSeed));
  return sample_set;
}

}  // namespace polytrig::kernels
