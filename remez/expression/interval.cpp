#include "remez/expression/interval.hpp"

#include <fmt/format.h>

#include "polytrig/error.hpp"
#include "remez/expression/evaluator.hpp"

namespace polytrig::remez {
namespace {

/// Ends that agree to more bits than this count as equal.
constexpr int kMaxSharedBits = 1024;

}  // namespace

Interval checked_interval(const std::string& lo, const std::string& hi) {
  for (const int shared_bits : {64, kMaxSharedBits}) {
    const Precision precision(shared_bits + 64);
    Interval interval{constant_value(lo), constant_value(hi)};
    if (abs(interval.width()) <= ldexp(interval.reach(), -shared_bits)) continue;
    if (interval.lo < interval.hi) return interval;
    throw InputError(fmt::format("the range {0}:{1} is reversed; write {1}:{0}", lo, hi));
  }
  throw InputError(fmt::format("the range {}:{} is empty", lo, hi));
}

}  // namespace polytrig::remez
