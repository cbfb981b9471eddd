#include "fourier_sum/gpu/choose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fourier_sum/gpu/cost.hpp"
#include "polytrig/error.hpp"

namespace polytrig::fourier_sum {
namespace {

/// Each path with each way to its phases and sums that wins somewhere.
std::vector<Method> all_methods() {
  std::vector<Method> methods;
  const auto add = [&](std::initializer_list<const char*> paths,
                       std::initializer_list<const char*> settings) {
    for (const char* path : paths) {
      for (const char* setting : settings) {
        methods.push_back(parse_method(fmt::format("{},{}", path, setting)));
      }
    }
  };
  add({"blend16:2", "blend16:3", "blend16:4", "table16", "sfu16", "table32:17", "table32", "sfu32"},
      {"phases=mma", "phases=wgmma,sums=wgmma"});
  add({"sfu24"}, {"phases=wgmma"});
  add({"__sinf+table16:0"}, {"phases=mma"});
  add({"table32"}, {"phases=dmma", "phases=dmma,sums=wgmma"});
  add({"blend32"}, {"phases=dmma"});
  add({"__sinf"}, {"phases=fma", "phases=mma", "phases=f64", "phases=dmma", "phases=compensated"});
  add({"table64:3", "table64"}, {"phases=f64", "phases=dmma", "phases=compensated"});
  return methods;
}

struct Estimate {
  Method method;
  ErrorParts error;
  double seconds;
};

/// Long running sums are faster, so they get all of the tolerance that the method leaves.
Estimate estimate(const Method& method, Extent extent, const PhaseTerms& terms, double tolerance,
                  const DeviceLimits& limits) {
  const double budget = tolerance / error_margin(extent.voxels);
  extent.max_adding_error = adding_allowance(complete(method, extent, limits), terms, budget);
  const Method completed = complete(method, extent, limits);
  return {completed, expected_error(completed, terms),
          estimated_seconds(completed, extent, limits)};
}

ChosenMethod describe(const Estimate& chosen, const std::string& why, const Extent& extent) {
  const ErrorParts& error = chosen.error;
  const std::string reason = fmt::format(
      "{} With phases within {:.3g} turns, its expected error is {:.1e}: {:.1e} from the sine and "
      "cosine, {:.1e} from the phases and {:.1e} from the sums. Its modelled time is {:.3g} ms.",
      why, extent.phase_turns, error.total(), error.path, error.phases, error.sums,
      1e3 * chosen.seconds);
  return {chosen.method, {to_string(chosen.method), reason, error.total()}};
}

}  // namespace

ChosenMethod choose_method(const Extent& extent, const PhaseTerms& terms, double tolerance,
                           const DeviceLimits& limits) {
  static const std::vector<Method> methods = all_methods();
  const double margin = error_margin(extent.voxels);
  std::vector<Estimate> estimates;
  for (const Method& method : methods) {
    try {
      estimates.push_back(estimate(method, extent, terms, tolerance, limits));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // This GPU cannot run the method, or the method cannot hold these phases.
    }
  }
  std::ranges::stable_sort(estimates, {}, &Estimate::seconds);
  const auto error_of = [](const Estimate& one) { return one.error.total(); };
  const auto chosen = std::ranges::find_if(
      estimates, [&](const Estimate& one) { return margin * error_of(one) <= tolerance; });
  if (chosen == estimates.end()) {
    throw InputError(
        fmt::format("the least tolerance for this sum on this GPU is {:.2g}",
                    1.05 * margin * error_of(std::ranges::min(estimates, {}, error_of))));
  }

  std::string why = fmt::format(
      "By the cost model, {} is the fastest of {} methods to keep the tolerance with a margin of "
      "{:.2f}.",
      method_name(chosen->method), estimates.size(), margin);
  if (chosen != estimates.begin()) {
    const Estimate& nearest = *std::ranges::min_element(estimates.begin(), chosen, {}, error_of);
    why += fmt::format(" {} would be faster, but would err by {:.1e}.", method_name(nearest.method),
                       error_of(nearest));
  }
  return describe(*chosen, why, extent);
}

ChosenMethod impose_method(const Method& method, const Extent& extent, const PhaseTerms& terms,
                           double tolerance, const DeviceLimits& limits) {
  return describe(estimate(method, extent, terms, tolerance, limits), "The method was set by name.",
                  extent);
}

}  // namespace polytrig::fourier_sum
