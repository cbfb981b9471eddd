#include "apps/user_kernel/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "apps/embedded.hpp"
#include "kernels/families/family.hpp"

namespace polytrig::apps::user_kernel {
namespace {

constexpr std::size_t kTalliesOfCall = 256;

/// A call that runs this many times less often than the busiest is not worth a search.
constexpr std::uint64_t kRarity = 500;

/// As in skeletons/probe.cuh.
struct Tally {
  std::uint64_t runs, not_finite, greatest_key, inverted_least_key;
};

double value_of_key(std::uint64_t key) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  return std::bit_cast<double>((key & kSign) != 0 ? key & ~kSign : ~key);
}

std::string reason_to_leave(const Seen& seen, std::uint64_t most_runs) {
  if (seen.runs == 0) return "it did not run on these inputs";
  if (seen.lo >= seen.hi) return "its argument never varied";
  return seen.runs < most_runs / kRarity ? "it ran too seldom to matter" : "";
}

}  // namespace

Rewrite with_probes(const Survey& survey, const std::string& kernel) {
  Replacements probes;
  for (std::size_t i = 0; i < survey.calls.size(); ++i) {
    const Call& call = survey.calls[i];
    if (!call.obstacle.empty() || !call.type) continue;
    std::string opening = fmt::format("  polytrig_record({}, x, true);\n", i);
    if (kernels::takes_pair({.function = call.function})) {
      opening += fmt::format("  polytrig_record({}, y, false);\n", i);
    }
    const std::string name = fmt::format("polytrig_probe_{}", i);
    // A frequency from exp2f that is rounded otherwise can move a large angle by more than any
    // budget. The library's own result therefore counts as right, except for sines and cosines.
    const Type type = kernels::is_sinusoid({.function = call.function}) ? Type::f64 : *call.type;
    const std::string precise = library_name(call.function, call.site.spelling.unit, type);
    probes[i] = {"the reference", call.function, name,
                 "static __device__ __noinline__ " +
                     converting_function(name, call.function, *call.type, type, opening, precise)};
  }
  Rewrite result = rewrite(survey, kernel, probes);
  result.header.insert(0, fmt::format("#define POLYTRIG_CALLS {}\n#define POLYTRIG_TALLIES {}\n{}",
                                      survey.calls.size() + 1, kTalliesOfCall,
                                      embedded_files().at("apps/user_kernel/skeletons/probe.cuh")));
  return result;
}

void read_probes(const runtime::Module& module, Survey& survey) {
  // The spare row keeps the array from being empty.
  std::vector<Tally> tallies((survey.calls.size() + 1) * kTalliesOfCall);
  module.read_global("polytrig_tallies", tallies.data(), tallies.size() * sizeof(Tally));
  std::uint64_t most_runs = 0;
  for (std::size_t i = 0; i < survey.calls.size(); ++i) {
    if (!survey.calls[i].obstacle.empty()) continue;
    Seen& seen = survey.calls[i].seen.emplace();
    for (std::size_t t = 0; t < kTalliesOfCall; ++t) {
      const Tally& tally = tallies[i * kTalliesOfCall + t];
      seen.runs += tally.runs;
      seen.has_not_finite |= tally.not_finite != 0;
      if (tally.greatest_key == 0) continue;
      seen.lo = std::min(seen.lo, value_of_key(~tally.inverted_least_key));
      seen.hi = std::max(seen.hi, value_of_key(tally.greatest_key));
    }
    most_runs = std::max(most_runs, seen.lo < seen.hi ? seen.runs : 0);
  }
  for (Call& call : survey.calls) {
    if (call.seen) call.obstacle = reason_to_leave(*call.seen, most_runs);
  }
}

}  // namespace polytrig::apps::user_kernel
