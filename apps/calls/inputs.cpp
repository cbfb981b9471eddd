#include "apps/calls/inputs.hpp"

#include <algorithm>
#include <numbers>

#include "kernels/families/family.hpp"
#include "polytrig/error.hpp"
#include "support/random.hpp"

namespace polytrig::apps::calls {
namespace {

/// Twice a prime, so that halves form whole pairs and the samples' period shares no factor with a
/// loop's shape.
constexpr std::size_t kSampleCount = 2 * 8191;

/// A chain covers this fraction of the range. Rounding can double its steps, so every chain starts
/// at least four times that far below the upper end.
constexpr double kWalkedPart = 1.0 / 32;

/// A multiprocessor holds up to 2,048 threads, and the usual numbers of chains divide 48.
constexpr std::size_t kChainsForMultiprocessor = 2048 * 48;
constexpr std::size_t kChainsForCore = 512;

/// Streams are at least this long, and at least four times the GPU's L2 cache.
constexpr std::size_t kMinStreamBytes = 64 << 20;

std::vector<double> uniform_samples(const Interval& range, double part, Type type) {
  Random random(1);
  std::vector<double> values(kSampleCount);
  for (double& value : values) {
    value = kernels::round_to(std::lerp(range.lo, range.hi, random.uniform(0, part)), type);
  }
  return values;
}

std::size_t argument_bytes(Type type) { return lanes_of(type) * lane_bytes(type); }

}  // namespace

Interval common_range(std::span<const Callee> callees) {
  Interval range{-INFINITY, INFINITY};
  for (const Callee& callee : callees) {
    range = {std::max(range.lo, callee.subject.lo), std::min(range.hi, callee.subject.hi)};
    // A header for every input has no finite value at some, as asin has none past 1.
    const FunctionSpec finite = kernels::finite_part(callee.subject);
    if (finite.lo >= -1) range.lo = std::max(range.lo, finite.lo);
    if (finite.hi <= 1) range.hi = std::min(range.hi, finite.hi);
  }
  if (std::isinf(range.lo)) range.lo = -std::numbers::pi;
  if (std::isinf(range.hi)) range.hi = std::numbers::pi;
  if (range.lo >= range.hi) throw InputError("the functions' domains have no range in common");
  return range;
}

bool takes_range(const Callee& callee, const Interval& range) {
  const double lo = kernels::round_to(range.lo, callee.subject.type);
  const double hi = kernels::round_to(range.hi, callee.subject.type);
  const FunctionSpec finite = kernels::finite_part(callee.subject);
  // A logarithm's range may start at 0, which no sample hits.
  return lo >= (finite.lo == kernels::value_at(1, finite.type) ? 0 : finite.lo) && hi <= finite.hi;
}

CallInputs::CallInputs(Mode mode, const Interval& range, Device device)
    : mode_(mode), range_(range), device_(device) {}

std::vector<double> CallInputs::samples(Type type) const {
  return uniform_samples(range_, 1, type);
}

std::vector<double> CallInputs::pattern(Type type) const {
  return mode_ == Mode::memory ? samples(type) : uniform_samples(range_, 1 - 4 * kWalkedPart, type);
}

std::size_t CallInputs::input_length(Type type) const {
  const bool on_gpu = device_ == Device::cuda;
  if (mode_ == Mode::latency) return 1;
  if (mode_ == Mode::throughput) {
    return on_gpu ? runtime::gpu().multiprocessors * kChainsForMultiprocessor : kChainsForCore;
  }
  const std::size_t cache_bytes = on_gpu ? runtime::gpu().l2_bytes : 0;
  return std::max(kMinStreamBytes, 4 * cache_bytes) / argument_bytes(type);
}

// Long enough that a launch, and the loads and stores around the loop, take about 1% of the time.
int CallInputs::chain_length() const { return mode_ == Mode::latency ? 65536 : 512; }

double CallInputs::step(Type type) const {
  return kernels::truncate_to((kWalkedPart * range_.hi - kWalkedPart * range_.lo) / chain_length(),
                              type);
}

const void* CallInputs::input(Type type) const {
  const std::lock_guard lock(mutex_);
  if (!inputs_.contains(type)) {
    const Bytes period = encode(pattern(type), type);
    Bytes bytes(input_length(type) * argument_bytes(type));
    for (std::size_t at = 0; at < bytes.size(); at += period.size()) {
      std::copy_n(period.begin(), std::min(period.size(), bytes.size() - at), &bytes[at]);
    }
    inputs_.emplace(type, Array(std::move(bytes), device_));
  }
  return inputs_.at(type).data();
}

std::size_t CallInputs::output_bytes() const {
  const std::size_t word_for_each_input = input_length(Type::f32) * sizeof(float);
  return mode_ == Mode::memory ? 2 * word_for_each_input : word_for_each_input;
}

void* CallInputs::scratch() const {
  const std::lock_guard lock(mutex_);
  if (!scratch_) scratch_ = std::make_unique<Array>(Array::poisoned(output_bytes(), device_));
  return scratch_->data();
}

}  // namespace polytrig::apps::calls
