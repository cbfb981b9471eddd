#include "apps/mriq/candidates.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "fourier_sum/gpu/cost.hpp"

namespace polytrig::apps::mriq {
namespace {

using Spellings = std::vector<const char*>;

/// Some are here for GPUs with less shared memory or older tensor cores, and for inputs with larger
/// phases. The last holds every input.
const Spellings kGpuCandidates = {"__sinf+table16:0",
                                  "__sinf+blend16:1,shares=0.2,schedule=resident",
                                  "blend16",
                                  "table16",
                                  "__sinf+table16",
                                  "table32:17",
                                  "blend32",
                                  "table32",
                                  "table32,phases=dmma",
                                  "__sinf+table:1,phases=wgmma/mma",
                                  "__sinf+table:1",
                                  "__sinf+table",
                                  "mix:7,phases=mma",
                                  "mix:9,phases=mma",
                                  "__sinf",
                                  "table",
                                  "poly:11",
                                  "sincospif,phases=f64"};

/// In the order of their speed.
const Spellings kCpuCandidates = {"poly:7", "poly:9", "poly:11", "poly:11,phases=f64",
                                  "sinf,phases=f64"};

void sort_by_speed(std::vector<Method>& methods, const Extent& extent, const DeviceLimits& limits) {
  // The model must promise both of these before a method goes ahead of the baseline. On short runs
  // it overrates a table's gain by up to half of the second.
  constexpr double kLeastGain = 1.1;
  constexpr double kLeastSavedSeconds = 8e-6;
  std::multimap<double, Method> by_seconds;
  for (Method& method : methods) {
    const double seconds = estimated_seconds(complete(method, extent, limits), extent, limits);
    const bool is_baseline = method_name(method) == "__sinf";
    by_seconds.emplace(is_baseline ? (seconds - kLeastSavedSeconds) / kLeastGain : seconds,
                       std::move(method));
  }
  methods.clear();
  for (auto& [seconds, method] : by_seconds) methods.push_back(std::move(method));
}

}  // namespace

std::vector<Method> candidates(const Extent& extent, const DeviceLimits& limits) {
  const bool on_gpu = limits.device == Device::cuda;
  std::vector<Method> methods;
  for (const char* spelling : on_gpu ? kGpuCandidates : kCpuCandidates) {
    methods.push_back(fourier_sum::parse_method(spelling));
  }
  complete(methods.back(), extent, limits);
  std::erase_if(methods, [&](const Method& method) { return !can_run(method, extent, limits); });
  if (on_gpu) sort_by_speed(methods, extent, limits);
  return methods;
}

std::vector<Method> with_tuning(std::vector<Method> methods, const std::vector<Method>& tuned) {
  std::set<std::string> no_faster;
  std::for_each(tuned.rbegin(), tuned.rend(), [&](const Method& method) {
    no_faster.insert(arithmetic_name(method));
    const auto place = std::find_if(methods.begin(), methods.end(), [&](const Method& other) {
      return no_faster.contains(arithmetic_name(other));
    });
    methods.insert(place, method);
  });
  return methods;
}

}  // namespace polytrig::apps::mriq
