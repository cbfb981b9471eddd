#include "kernels/search/sample_score.hpp"

#include "kernels/verify/samples.hpp"

namespace polytrig::kernels {
namespace {

/// How far `result` is from having the Properties. No change of coefficients mends a zero's sign.
double property_miss(double x, double result, const ExactValue& exact) {
  if (x != 0) return std::max(std::abs(result) - 1, 0.0);
  if (exact.nearest == 1) return std::abs(result - 1);
  return result == 0 && std::signbit(result) == std::signbit(x) ? 0 : INFINITY;
}

}  // namespace

SampleSet::SampleSet(FunctionSpec spec, const Demands& demands)
    : spec_(std::move(spec)), demands_(demands) {}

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
      const double miss = property_miss(inputs_[sample], results[r][i], exact) /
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
    Results results = interpret(
        program, std::span(inputs_).subspan(first, std::min(kBatch, inputs_.size() - first)));
    if (program.type != spec_.type) {
      for (std::vector<double>& values : results) {
        for (double& value : values) value = round_to(value, spec_.type);
      }
    }
    take_in(results, first, score);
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
