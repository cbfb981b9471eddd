#include "apps/mriq/candidates.hpp"

#include <algorithm>
#include <set>

namespace polytrig::apps::mriq {
namespace {

using Spellings = std::vector<const char*>;

/// In the order of their speed on Hopper. The later ones serve GPUs with less shared memory or
/// older tensor cores, and inputs with larger phases.
const Spellings kGpuCandidates = {
    "__sinf+table16:0", "table16",      "__sinf+table16",   "__sinf+table:1,phases=wgmma/mma",
    "__sinf+table:1",   "__sinf+table", "mix:7,phases=mma", "mix:9,phases=mma",
    "__sinf",           "table",        "poly:11",          "sincospif,phases=f64"};

const Spellings kCpuCandidates = {"poly:7", "poly:9", "poly:11", "poly:11,phases=f64",
                                  "sinf,phases=f64"};

/// Filling a table, and ranking the samples for two roles, each cost a few microseconds, which
/// fewer pairs do not repay.
constexpr double kMinPairsForTables = 2e7;
constexpr double kMinPairsForRoles = 2e8;

void put_first(std::vector<Method>& methods, std::string_view spelling) {
  std::stable_partition(methods.begin(), methods.end(),
                        [&](const Method& method) { return to_string(method) == spelling; });
}

}  // namespace

std::vector<Method> candidates(const Extent& extent, const DeviceLimits& limits) {
  const bool on_gpu = limits.device == Device::cuda;
  std::vector<Method> methods;
  for (const char* spelling : on_gpu ? kGpuCandidates : kCpuCandidates) {
    methods.push_back(fourier_sum::parse_method(spelling));
  }
  complete(methods.back(), extent, limits);
  const double pairs = static_cast<double>(extent.samples) * extent.voxels;
  if (pairs < kMinPairsForRoles) put_first(methods, "table16");
  if (pairs < kMinPairsForTables) put_first(methods, "__sinf");
  std::erase_if(methods, [&](const Method& method) { return !can_run(method, extent, limits); });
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
