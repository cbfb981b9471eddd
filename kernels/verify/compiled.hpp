// Source text, compiled so that it can be evaluated and swept on the CPU or the GPU.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/families/function_spec.hpp"
#include "kernels/program/interpret.hpp"
#include "kernels/verify/findings.hpp"
#include "kernels/verify/skeletons/reference.cuh"
#include "runtime/device.hpp"
#include "runtime/module.hpp"
#include "runtime/shared_library.hpp"
#include "runtime/source.hpp"

namespace polytrig::kernels {

/// Text that defines a function, and what that function is meant to be.
struct FunctionText {
  std::string text;
  std::string name;
  FunctionSpec subject;
  bool cuda_only = false;
  /// Where the text chooses between two paths, a power of two. It only makes the sweep faster.
  double fast_limit = INFINITY;
  ErrorMetric metric = ErrorMetric::absolute;  ///< Of its budget. Only a relative one costs time.
  double ratio_error = 0;                      ///< For atan2, as in Program.
  std::optional<ResultBound> bound;  ///< With one, the least and the greatest result are wanted.
};

/// Whether a sweep records the order of the results, and not only their errors.
bool follows_order(const FunctionText& function);

sweep::Subject sweep_subject(const FunctionSpec& spec);

/// The translation unit that CompiledFunction compiles.
runtime::Source harness_source(const FunctionText& function, Device device);

class CompiledFunction {
 public:
  /// Throws InputError with the compiler's messages.
  CompiledFunction(const FunctionText& function, Device device);

  /// What is evaluated and swept. For atan2, that is the function of the ratio.
  [[nodiscard]] const FunctionSpec& subject() const { return spec_; }
  [[nodiscard]] const FunctionText& text() const { return text_; }

  /// Those that checks of it measure.
  [[nodiscard]] const std::vector<ErrorMetric>& metrics() const { return metrics_; }

  [[nodiscard]] Results evaluate(std::span<const double> inputs) const;

  /// Only for atan2. The pairs' arguments alternate: y, x, y, x.
  [[nodiscard]] std::vector<double> evaluate_pairs(std::span<const double> arguments) const;

  /// One result for each block. Only for f32.
  [[nodiscard]] std::vector<sweep::BlockResult> sweep(
      const std::vector<sweep::Piece>& pieces, const std::vector<sweep::Block>& blocks) const;

 private:
  std::vector<double> run(const char* kernel, std::span<const double> inputs, unsigned count,
                          std::size_t result_size) const;

  FunctionText text_;
  FunctionSpec spec_;
  std::vector<ErrorMetric> metrics_;
  std::optional<runtime::SharedLibrary> library_;
  std::optional<runtime::Module> module_;
};

}  // namespace polytrig::kernels
