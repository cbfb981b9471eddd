#include "apps/mriq/measure.hpp"

#include <algorithm>

#include "apps/mriq/choose.hpp"
#include "support/text.hpp"

namespace polytrig::apps::mriq {

Measurements measure(const Problem& problem, const MeasureRequest& request) {
  const std::size_t count = request.methods.size();
  std::vector<std::unique_ptr<Runner>> runners(count);
  std::vector<runtime::Contender> contenders;
  for (std::size_t i = 0; i < count; ++i) {
    runners[i] = choose_runner(request.methods[i], problem, request.budget, request.check);
    contenders.push_back(runners[i]->contender());
  }

  const auto times = runtime::time_contenders(contenders, runtime::stopwatch_for(problem.device()),
                                              {.max_seconds = 0.5 * static_cast<double>(count)});
  const bool has_meter = request.energy && problem.device() == Device::cuda;
  const auto energies =
      has_meter ? runtime::measure_energy(contenders, *request.energy) : std::nullopt;

  Measurements result{.budget = request.budget};
  std::optional<Reference> reference = request.reference;
  for (std::size_t i = 0; i < count; ++i) {
    Measurement measured{.requested = lower_case(trim(request.methods[i])),
                         .method = runners[i]->method(),
                         .output = runners[i]->compute(),
                         .kernel_ms = times[i]};
    if (!reference && request.check != Check::none) {
      reference = make_reference(problem, request.check, measured.output);
    }
    if (reference) {
      measured.quality = assess(measured.output, *reference);
      measured.meets_budget = request.budget.allows(*measured.quality) ||
                              (measured.requested == "best" && !request.reference);
    }
    if (energies) measured.energy = (*energies)[i];
    result.methods.push_back(std::move(measured));
  }
  if (reference) {
    result.check = reference->check();
    result.checked_voxels = static_cast<int>(reference->q.re.size());
  }
  const auto misses = [](const Measurement& measured) {
    return measured.meets_budget == false && !measured.method.reads_doubles;
  };
  if (problem.extent().is_rounded && reference && std::ranges::any_of(result.methods, misses)) {
    // A stored reference may be of anything, so it cannot tell what rounding costs.
    if (request.reference) reference = sampled_reference(problem, result.methods[0].output);
    result.rounding_note = blame_rounding(problem, *reference, request.budget);
  }
  return result;
}

}  // namespace polytrig::apps::mriq
