#include "kernels/search/sample_score.hpp"

#include "kernels/verify/samples.hpp"

namespace polytrig::kernels {
namespace {

/// How far result number `r` is from having the Properties. A wrong zero counts as infinitely far,
/// since no change of coefficients mends its sign.
double property_miss(const Family& family, double x, int r, double result) {
  for (const SpecialValue& special : family.special_values) {
    if (special.result != r || !is_same_number(special.x, x)) continue;
    if (special.value != 0) return std::abs(result - special.value);
    return is_same_number(result, special.value) ? 0 : INFINITY;
  }
  return std::max(std::abs(result) - 1, 0.0);
}

}  // namespace

SampleSet::SampleSet(FunctionSpec spec, const Demands& demands)
    : spec_(std::move(spec)), family_(&family_of(spec_)), demands_(demands) {}

void SampleSet::add(std::span<const double> inputs) {
  const std::size_t first = inputs_.size();
  std::ranges::copy_if(inputs, std::back_inserter(inputs_),
                       [&](double x) { return x >= spec_.lo && x <= spec_.hi; });
  const auto exact = ExactFunction(spec_).at_each(std::span(inputs_).subspan(first));
  exact_.insert(exact_.end(), exact.begin(), exact.end());
}

void SampleSet::add_from(const SampleSet& other, std::size_t sample) {
  inputs_.push_back(other.inputs_[sample]);
  exact_.push_back(other.exact_[sample]);
}

void SampleSet::take_in(const Results& results, std::size_t first_sample, Score& score) const {
  for (std::size_t r = 0; r < results.size(); ++r) {
    for (std::size_t i = 0; i < results[r].size(); ++i) {
      const std::size_t sample = first_sample + i;
      const ExactValue& exact = exact_[sample][r];
      const double error = error_of(results[r][i], exact, metric());
      if (error > score.error) {
        score.error = error;
        score.error_sample = sample;
      }
      if (!demands_.properties) continue;
      const double miss = property_miss(*family_, inputs_[sample], r, results[r][i]) /
                          (metric() == ErrorMetric::ulp ? exact.ulp : 1);
      if (miss > score.miss) {
        score.miss = miss;
        score.miss_sample = sample;
      }
    }
  }
}

Score SampleSet::score(const Program& program, double give_up_at) const {
  constexpr std::size_t kBatch = 512;
  Score score;
  for (std::size_t first = 0; first < inputs_.size() && penalised(score) < give_up_at;
       first += kBatch) {
    const auto batch = std::span(inputs_).subspan(first, std::min(kBatch, inputs_.size() - first));
    take_in(interpret(program, batch), first, score);
  }
  return score;
}

Score SampleSet::score(const Results& results) const {
  Score score;
  take_in(results, 0, score);
  return score;
}

SampleSet make_sample_set(const FunctionSpec& spec, const Demands& demands,
                          std::size_t random_count) {
  constexpr std::uint64_t kSeed = 1000;  // Not one of those with which doubles are checked.
  SampleSet sample_set(spec, demands);
  sample_set.add(hard_inputs(spec));
  sample_set.add(finite_input_count(spec) <= random_count
                     ? all_inputs(spec)
                     : random_inputs(spec, random_count, kSeed));
  return sample_set;
}

}  // namespace polytrig::kernels
