#include "experiments/batch.hpp"

#include <algorithm>

#include "experiments/compare.hpp"
#include "runtime/measure/energy.hpp"

namespace polytrig::experiments {
namespace {

/// The clocks are read after this much timed work, so the first reading comes after the warm-up.
constexpr double kClockIntervalMs = runtime::TimingPlan{}.warm_up_ms;

bool has_time(const Entrant& entrant) { return entrant.findings.fields.contains("time_ms"); }

double median_of(const Json& fields, const char* name) { return fields.at(name).at("median"); }

Json scaled_json(const runtime::Summary& summary, double scale) {
  return summary_json({scale * summary.median, scale * summary.lower_quartile,
                       scale * summary.upper_quartile, summary.samples});
}

void copy_measurements(const Findings& from, Findings& to) {
  for (const char* field : {"time_ms", "energy_mj", "power_w", "flags"}) {
    if (from.fields.contains(field)) to.fields[field] = from.fields[field];
  }
}

Json baseline_json(const Json& point, const Json& baseline) {
  Json json;
  json["time_ms"] = baseline.at("time_ms");
  json["speedup"] = significant(median_of(baseline, "time_ms") / median_of(point, "time_ms"), 4);
  if (point.contains("energy_mj") && baseline.contains("energy_mj")) {
    json["energy_mj"] = baseline["energy_mj"];
    json["energy_ratio"] =
        significant(median_of(point, "energy_mj") / median_of(baseline, "energy_mj"), 4);
  }
  return json;
}

}  // namespace

runtime::Stopwatch watching_clocks(runtime::Stopwatch stopwatch,
                                   std::function<std::optional<runtime::GpuClocks>()> read,
                                   std::optional<runtime::GpuClocks>& lowest) {
  return [stopwatch = std::move(stopwatch), read = std::move(read), &lowest, unwatched_ms = 0.0](
             const runtime::Contender& contender, int count) mutable {
    const double ms = stopwatch(contender, count);
    unwatched_ms += ms;
    if (unwatched_ms < kClockIntervalMs) return ms;
    unwatched_ms = 0;
    if (const std::optional<runtime::GpuClocks> now = read()) {
      const runtime::GpuClocks before = lowest.value_or(*now);
      lowest = {std::min(before.sm_mhz, now->sm_mhz), std::min(before.memory_mhz, now->memory_mhz),
                before.throttled || now->throttled};
    }
    return ms;
  };
}

std::optional<runtime::GpuClocks> time_batch(std::vector<Entrant>& points,
                                             std::vector<std::pair<std::string, Entrant>> baselines,
                                             const Config& config, Device device) {
  std::vector<Findings*> timed;
  std::vector<runtime::Contender> contenders;
  const auto enter = [&](Entrant& entrant) {
    if (!entrant.contender) return;
    timed.push_back(&entrant.findings);
    contenders.push_back(*entrant.contender);
  };
  for (auto& baseline : baselines) enter(baseline.second);
  const std::ptrdiff_t timed_baselines = std::ssize(timed);
  for (Entrant& point : points) {
    if (point.same_as_baseline.empty()) enter(point);
  }

  const bool on_gpu = device == Device::cuda && !contenders.empty();
  std::optional<runtime::GpuClocks> clocks;
  runtime::Stopwatch stopwatch = runtime::stopwatch_for(device);
  if (on_gpu) stopwatch = watching_clocks(stopwatch, runtime::read_gpu_clocks, clocks);
  const std::vector<runtime::Summary> times = runtime::time_contenders(
      contenders, stopwatch,
      {.max_rounds = config.rounds,
       .max_seconds = config.seconds * static_cast<double>(contenders.size())});
  if (on_gpu && !clocks) clocks = runtime::read_gpu_clocks();
  const auto energies =
      on_gpu && config.energy ? runtime::measure_energy(contenders) : std::nullopt;

  // A disturbed baseline spoils the ratios of the whole batch.
  const bool baseline_is_noisy =
      std::any_of(times.begin(), times.begin() + timed_baselines, is_noisy);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    Json& fields = timed[i]->fields;
    fields["time_ms"] = scaled_json(times[i], timed[i]->scale);
    if (energies) {
      fields["energy_mj"] = scaled_json((*energies)[i].energy_mj, timed[i]->scale);
      fields["power_w"] = summary_json((*energies)[i].power_w);
    }
    if ((clocks && clocks->throttled) || (energies && (*energies)[i].throttled)) {
      fields["flags"].push_back("throttled");
    }
    if (is_noisy(times[i]) || baseline_is_noisy) fields["flags"].push_back("noisy");
  }
  for (Entrant& point : points) {
    for (const auto& [name, baseline] : baselines) {
      if (name == point.same_as_baseline) copy_measurements(baseline.findings, point.findings);
    }
    for (const auto& [name, baseline] : baselines) {
      if (!has_time(point) || !has_time(baseline)) continue;
      Json against = baseline_json(point.findings.fields, baseline.findings.fields);
      point.findings.fields["baselines"][name] = std::move(against);
    }
  }
  return clocks;
}

}  // namespace polytrig::experiments
