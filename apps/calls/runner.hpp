#pragma once

#include <optional>

#include "apps/calls/inputs.hpp"
#include "apps/calls/skeletons/arguments.cuh"
#include "runtime/measure/timing.hpp"
#include "runtime/module.hpp"
#include "runtime/shared_library.hpp"

namespace polytrig::apps::calls {

/// The largest errors on the samples of CallInputs, against the exact values.
struct Errors {
  double max_abs_error = 0;
  double max_ulp_error = 0;
  double max_rel_error = 0;
};

/// A callee in one loop shape, compiled and ready to run. The CallInputs must outlive it.
class Runner {
 public:
  /// Throws InputError if the device cannot run the callee or the range leaves its domain. Safe to
  /// call from several threads at once.
  Runner(Callee callee, const CallInputs& problem, const LoopShape& shape);

  /// The contender stays valid after this runner is moved or destroyed.
  [[nodiscard]] runtime::Contender contender() const;

  /// The number of calls in one run. A pair of halves counts as two, except in Mode::latency.
  [[nodiscard]] double calls() const;

  /// The bytes read and written in one run of Mode::memory.
  [[nodiscard]] double streamed_bytes() const;

  /// Runs the timed kernel once. Throws CheckFailed if its results differ from those of single
  /// calls, if one is not finite, or if the callee exceeds the error that it promises.
  [[nodiscard]] Errors check() const;

  [[nodiscard]] const Callee& callee() const { return callee_; }
  [[nodiscard]] const LoopShape& shape() const { return shape_; }

  /// Registers per thread. Nothing on the CPU.
  [[nodiscard]] std::optional<int> registers() const;

 private:
  using Launcher = std::function<void(const KernelArguments&)>;

  [[nodiscard]] Launcher launcher(const char* kernel) const;
  [[nodiscard]] KernelArguments timed_arguments(void* output) const;
  [[nodiscard]] std::size_t thread_length() const;
  [[nodiscard]] Bytes timed_output(std::size_t size) const;
  [[nodiscard]] Bytes evaluate(std::span<const double> inputs) const;
  void check_chains() const;

  Callee callee_;
  const CallInputs* problem_;
  LoopShape shape_;
  unsigned threads_ = 0;
  unsigned rounds_ = 0;
  std::optional<runtime::SharedLibrary> library_;
  std::optional<runtime::Module> module_;
};

}  // namespace polytrig::apps::calls
