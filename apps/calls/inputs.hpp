// The inputs that all contenders of a comparison share.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "apps/calls/array.hpp"
#include "apps/calls/callee.hpp"
#include "apps/calls/loop_shape.hpp"

namespace polytrig::apps::calls {

/// The range of the inputs. The same numbers go to every function, whatever its unit of angle.
struct Interval {
  double lo = 0, hi = 0;
};

/// The intersection of the callees' domains. An end that none of them bounds is -pi or pi. Throws
/// InputError if it is empty.
Interval common_range(std::span<const Callee> callees);

/// Whether the range lies within the callee's domain and its type.
bool takes_range(const Callee& callee, const Interval& range);

/// The input arrays for one mode and range. A chain is a sequence of calls in one thread, each on
/// the previous input plus a small step. Safe to share between threads.
class CallInputs {
 public:
  CallInputs(Mode mode, const Interval& range, Device device);

  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] const Interval& range() const { return range_; }
  [[nodiscard]] Device device() const { return device_; }

  /// Seeded numbers of the type, uniform over the range.
  [[nodiscard]] std::vector<double> samples(Type type) const;

  /// The values that the input array repeats: the samples in Mode::memory, otherwise the chains'
  /// first inputs.
  [[nodiscard]] std::vector<double> pattern(Type type) const;

  /// The length of the input array, in arguments of a function.
  [[nodiscard]] std::size_t input_length(Type type) const;

  /// The most calls in one chain.
  [[nodiscard]] int chain_length() const;

  /// What a chain adds to its input before each call. No chain leaves the range.
  [[nodiscard]] double step(Type type) const;

  [[nodiscard]] const void* input(Type type) const;

  /// Room for the results of timed runs, which all contenders overwrite.
  [[nodiscard]] void* scratch() const;

  /// Enough for any contender's results.
  [[nodiscard]] std::size_t output_bytes() const;

 private:
  Mode mode_;
  Interval range_;
  Device device_;
  mutable std::mutex mutex_;
  mutable std::map<Type, Array> inputs_;
  mutable std::unique_ptr<Array> scratch_;
};

}  // namespace polytrig::apps::calls
