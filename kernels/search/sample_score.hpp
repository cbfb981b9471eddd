// Scoring a candidate on a sample of inputs. That takes a millisecond, and a full check seconds.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/families/family.hpp"
#include "kernels/program/interpret.hpp"
#include "kernels/search/repairs.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

struct Score {
  double error = 0;  ///< The largest on the sample, so at most the true one.
  double miss = 0;   ///< How far a demanded property is from holding, in the same unit.
  std::size_t error_sample = 0, miss_sample = 0;  ///< Where each is largest.
};

/// What tuning minimises. The weight is such that no gain in error pays for a miss.
inline double penalised(const Score& score) { return score.error + 3 * score.miss; }

/// Inputs with their true values.
class SampleSet {
 public:
  SampleSet(FunctionSpec spec, const Demands& demands);

  [[nodiscard]] const FunctionSpec& subject() const { return spec_; }
  [[nodiscard]] ErrorMetric metric() const { return demands_.budget.metric; }
  [[nodiscard]] const std::vector<double>& inputs() const { return inputs_; }

  /// Inputs outside the domain are left out.
  void add(std::span<const double> inputs);
  /// Adds the inputs whose results are fixed: special values, and those that are to be exact.
  void add_fixed_values();
  void add_from(const SampleSet& other, std::size_t sample);

  /// A sample for the same function and demands, without inputs.
  [[nodiscard]] SampleSet emptied() const { return {whole_spec_, demands_}; }

  /// Stops at the first batch of inputs that takes the penalised error to `give_up_at`.
  [[nodiscard]] Score score(const Program& program, double give_up_at = INFINITY) const;

  /// The same for results that were computed elsewhere, one for each input.
  [[nodiscard]] Score score(const Results& results) const;

  /// What the program needs for the fixed values that it misses, and for the sides of the bound
  /// that its results come near.
  [[nodiscard]] Repairs repairs_for(const Program& program) const;

 private:
  struct FixedValue {
    double value = 0;
    int result = 0;
    bool has_sign = true;  ///< Whether the sign of a zero matters.

    [[nodiscard]] double missed_by(double given) const;
  };

  void take_in(const Results& results, std::size_t first_sample, std::optional<double> ratio_error,
               Score& score) const;

  FunctionSpec whole_spec_;
  FunctionSpec spec_;  ///< What the inputs are of: for atan2, the function of the ratio.
  std::vector<SpecialValue> special_values_;
  Demands demands_;
  std::vector<double> inputs_;
  std::vector<std::array<ExactValue, 2>>
      exact_;  ///< Without an ULP where there is no finite value.
  std::vector<std::optional<FixedValue>> fixed_;
};

/// The domain's hard inputs and `random_count` others, or all its inputs if they are no more.
SampleSet make_sample_set(const FunctionSpec& spec, const Demands& demands,
                          std::size_t random_count);

}  // namespace polytrig::kernels
