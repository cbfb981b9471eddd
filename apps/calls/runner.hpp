#pragma once

#include <optional>

#include "apps/calls/inputs.hpp"
#include "apps/calls/skeletons/arguments.cuh"
#include "runtime/measure/timing.hpp"
#include "runtime/module.hpp"
#include "runtime/shared_library.hpp"

namespace polytrig::apps::calls {

/// The largest on the problem's samples, against the exact values.
struct Errors {
  double max_abs_error = 0;
  double max_ulp_error = 0;
};

/// A callee in one shape of the skeleton, compiled and ready. The problem must outlive it.
class Runner {
 public:
  /// Throws InputError if the device cannot run the callee or the range leaves its domain. Safe to
  /// call from several threads at once.
  Runner(Callee callee, const CallInputs& problem, const LoopShape& shape);

  /// It stays valid when this runner moves or ends.
  [[nodiscard]] runtime::Contender contender() const;

  /// In one run. A pair of halves counts as two calls, except for latency.
  [[nodiscard]] double calls() const;

  /// Read and written in one run of Mode::memory.
  [[nodiscard]] double streamed_bytes() const;

  /// Runs the timed kernel. Throws CheckFailed if its results are not those of the calls that it
  /// should make, if one is not finite, or if the callee breaks its promise.
  [[nodiscard]] Errors check() const;

  [[nodiscard]] const Callee& callee() const { return callee_; }
  [[nodiscard]] const LoopShape& shape() const { return shape_; }

  /// For each GPU thread.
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
