// A generated header opens with a comment, its contract, that states its domain and its errors.
// These functions read the contract and check that the code keeps it. This is `polytrig verify`,
// which docs/generating.md describes.
//
//   const bool kept = verify(text, read_contract(text), Device::cpu).breaches.empty();
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "polytrig/device.hpp"
#include "polytrig/function.hpp"
#include "polytrig/progress.hpp"

namespace polytrig {

/// A relative error is divided by the true value, or by the least normal number if that is larger.
enum class ErrorMetric { absolute, ulp, relative };

/// The largest error that any input of the domain may have.
struct ErrorBudget {
  ErrorMetric metric = ErrorMetric::absolute;
  double limit = INFINITY;
};

/// Exact properties that a function has or lacks, whatever its error.
/// Each is empty where it does not apply to the function or its domain.
struct Properties {
  std::optional<bool> keeps_zero;  ///< sin(+-0) = +-0
  std::optional<bool> cosine_of_zero_is_one;
  std::optional<bool> bounded;  ///< |result| <= 1

  bool operator==(const Properties&) const = default;
};

/// The largest error, and an input that has it. For atan2, the ratio of a pair stands for the
/// input.
struct WorstCase {
  double error = 0;
  double input = 0;
};

struct WorstErrors {
  WorstCase absolute, ulp, relative;
};

/// What running a function over its domain showed.
struct CheckResult {
  WorstCase absolute, ulp;
  Properties properties;
  std::optional<bool> nan_if_not_finite;  ///< Empty unless the domain is every input.
  bool exhaustive = false;                ///< Whether every input of the domain was run.
  std::uint64_t inputs = 0;               ///< How many were.
  std::uint32_t checksum = 0;             ///< Of all results at finite inputs.
  /// Inputs where the error or the result is largest, for a search to learn from.
  std::vector<double> offenders;
  /// Set where `absolute` and `ulp` are bounds on all roundings, and not errors that were seen.
  /// It then holds those of the sample.
  std::optional<WorstErrors> sampled;
  WorstCase relative;  ///< Measured only under a relative budget.
  /// A proved bound in the budget's metric, for every input that does not go to a fallback.
  std::optional<double> proved_error;
  bool proved = false;  ///< Whether that proof covers the whole domain, and keeps the budget.
  /// Describes a special value, or a result that was to be exact, which is wrong. Empty if none is.
  std::string wrong_value;
  /// The least and the greatest result at the inputs that have a finite true value.
  ResultBound results{INFINITY, -INFINITY};
  /// Whether results never rise, or never fall, as the input rises. Empty for a periodic function,
  /// and for doubles unless the sample shows that they do both.
  std::optional<bool> monotonic;
};

/// What a header says of itself.
struct Contract {
  std::string command;   ///< The command line that makes this header again.
  std::string name;      ///< Of the function that the header defines.
  FunctionSpec subject;  ///< What it computes, its type and unit, and its domain.
  std::string method;
  ErrorBudget budget;  ///< Infinite if a degree was asked for.
  /// The errors are rounded up, so they are bounds. The offenders are not recorded.
  CheckResult findings;
  int operations = 0;            ///< Issue slots of one call on the fast path.
  double fast_limit = INFINITY;  ///< From this |x| on, a fallback takes over.
  std::string cuda_features;     ///< What makes the header CUDA-only; empty if it is portable.
  std::string sfu_gpu;           ///< Where it was checked, if it uses the special-function unit.
  std::string constants_hash;
  std::vector<double> exact;         ///< Inputs at which the result is correctly rounded.
  std::optional<ResultBound> bound;  ///< No result passes it.
};

/// The contract of the header in `text`. Where several share the text, `name` says which.
/// Throws InputError.
Contract read_contract(std::string_view text, const std::optional<std::string>& name = {});

struct Verification {
  CheckResult findings;
  std::vector<std::string> breaches;  ///< Empty if the header keeps its contract.
  double check_seconds = 0;           ///< Without compiling.
};

/// Compiles that very text and checks it over the contract's domain. Throws InputError if it does
/// not compile, or needs a GPU and `device` is the CPU.
Verification verify(std::string_view text, const Contract& contract, Device device,
                    const Progress& progress = ignore_progress);

}  // namespace polytrig
