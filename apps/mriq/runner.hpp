#pragma once

#include <memory>
#include <optional>

#include "apps/mriq/problem.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::apps::mriq {

/// A method, compiled and ready to sum one problem. The problem must outlive it.
class Runner {
 public:
  explicit Runner(Method method) : method_(std::move(method)) {}
  virtual ~Runner() = default;

  /// All the work from the input in the device's memory to Q in the device's memory. On a GPU the
  /// work is only queued.
  virtual void run() = 0;

  /// Q, from a run that this call makes if it has to.
  virtual Output compute() = 0;

  /// For each GPU thread.
  [[nodiscard]] virtual std::optional<int> registers() const { return std::nullopt; }

  /// With every setting decided.
  [[nodiscard]] const Method& method() const { return method_; }

  runtime::Contender contender() {
    return {[this] { run(); }};
  }

 private:
  Method method_;
};

/// Completes the method for the problem and compiles it. Throws InputError if it cannot run.
/// Safe to call from several threads at once.
std::unique_ptr<Runner> make_runner(const Method& method, const Problem& problem);

}  // namespace polytrig::apps::mriq
