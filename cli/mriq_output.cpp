#include "cli/mriq_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/table.hpp"

namespace polytrig::cli {
namespace {

using apps::mriq::Measurement;
using apps::mriq::Measurements;
using apps::mriq::Problem;

/// The fastest of the run's methods with this name.
std::optional<double> baseline_ms(const Measurements& measurements, const std::string& name) {
  std::optional<double> fastest;
  for (const Measurement& measured : measurements.methods) {
    const double ms = measured.kernel_ms.median;
    if (method_name(measured.method) == name) fastest = std::min(ms, fastest.value_or(ms));
  }
  return fastest;
}

TableRow measurement_row(const Measurement& measured, const Measurements& all) {
  const auto speed_up = [&](const char* baseline) -> std::string {
    if (all.methods.size() == 1) return "";
    const std::optional<double> ms = baseline_ms(all, baseline);
    return ms ? fmt::format("{:.2f}", *ms / measured.kernel_ms.median) : "n/a";
  };
  const auto& quality = measured.quality;
  const auto& energy = measured.energy;
  const auto verdict = [&]() -> std::string {
    if (!measured.meets_budget) return "";
    if (!*measured.meets_budget) return "FAIL";
    return all.check == apps::mriq::Check::sample && measured.requested != "best" ? "pass (sampled)"
                                                                                  : "pass";
  };
  return {measured.requested == "best" ? "best = " + arithmetic_name(measured.method)
                                       : measured.requested,
          with_spread(measured.kernel_ms),
          speed_up("sinf"),
          speed_up("__sinf"),
          energy ? with_spread(energy->energy_mj) : "",
          energy ? with_spread(energy->power_w) : "",
          quality ? fmt::format("{:.1e}", quality->rel_l2_error) : "",
          quality ? fmt::format("{:.2f}", quality->worst_over_tolerance) : "",
          verdict()};
}

void print_sample_caveat(const Problem& problem, const Measurements& measurements) {
  fmt::print(
      "\nThese figures are from a sample: {} voxels were not compared. --check full compares "
      "them.\n",
      problem.extent().voxels - measurements.checked_voxels);
  if (std::ranges::count(measurements.methods, "best", &Measurement::requested) > 0) {
    fmt::print("The choice of best holds on every voxel, by its error bound or by float64.\n");
  }
}

}  // namespace

std::string describe_problem(const Problem& problem) {
  const fourier_sum::Extent& extent = problem.extent();
  return fmt::format("MRI-Q on the {} ({}): {} samples, {} voxels, phases within {:.3g} turns",
                     problem.device() == Device::cpu ? "CPU" : "GPU", device_name(problem.device()),
                     extent.samples, extent.voxels, extent.phase_turns);
}

nlohmann::ordered_json problem_json(const Problem& problem) {
  return {{"device", to_string(problem.device())},
          {"device_name", device_name(problem.device())},
          {"samples", problem.extent().samples},
          {"voxels", problem.extent().voxels},
          {"max_phase_turns", problem.extent().phase_turns}};
}

nlohmann::ordered_json budget_json(const apps::mriq::Budget& budget) {
  if (!budget.max_rel_l2_error) return {{"budget", "parboil"}};
  return {{"budget", "max_rel_l2"}, {"max_rel_l2", *budget.max_rel_l2_error}};
}

nlohmann::ordered_json time_and_quality_json(const runtime::Summary& kernel_ms,
                                             const std::optional<apps::mriq::Quality>& quality) {
  nlohmann::ordered_json json = {{"kernel_ms", kernel_ms.median},
                                 {"kernel_ms_spread", kernel_ms.spread()},
                                 {"timed_samples", kernel_ms.samples},
                                 {"rel_l2_error", nullptr},
                                 {"passes_tolerance", nullptr}};
  if (quality) {
    json["rel_l2_error"] = quality->rel_l2_error;
    json["passes_tolerance"] = quality->passes_tolerance;
    json["worst_over_tolerance"] = quality->worst_over_tolerance;
    json["max_abs_error"] = quality->max_abs_error;
    json["sampled"] = quality->is_sampled;
  }
  return json;
}

void print_measurements(const Problem& problem, const Measurements& measurements,
                        const std::string& reference) {
  fmt::print("{}\n", describe_problem(problem));
  if (measurements.check == apps::mriq::Check::none) {
    fmt::print("The output is not checked.\n\n");
  } else {
    fmt::print("Checked against {} on {} {} voxels.\n\n", reference,
               measurements.check == apps::mriq::Check::full ? "all" : "a sample of",
               measurements.checked_voxels);
  }
  const std::optional<double>& limit = measurements.budget.max_rel_l2_error;
  const std::string rule = limit ? fmt::format("Budget {:g}", *limit) : "Parboil's rule";
  std::vector<TableRow> rows = {{"Method", "ms (spread)", "vs sinf", "vs __sinf", "mJ (spread)",
                                 "W (spread)", "Relative L2", "Worst/tolerance", rule}};
  for (const Measurement& measured : measurements.methods) {
    rows.push_back(measurement_row(measured, measurements));
  }
  print_table(rows);
  if (measurements.check == apps::mriq::Check::sample) print_sample_caveat(problem, measurements);
}

void print_measurements_json(const Problem& problem, const Measurements& measurements,
                             const std::string& reference) {
  nlohmann::ordered_json json = problem_json(problem);
  json["check"] = to_string(measurements.check);
  json["checked_voxels"] = measurements.checked_voxels;
  if (measurements.checked_voxels > 0) json["reference"] = reference;
  json.update(budget_json(measurements.budget));
  if (measurements.rounding_note) json["input_rounding_misses_budget"] = true;
  for (const Measurement& measured : measurements.methods) {
    nlohmann::ordered_json entry = {{"method", measured.requested},
                                    {"kernel", to_string(measured.method)}};
    entry.update(time_and_quality_json(measured.kernel_ms, measured.quality));
    entry["meets_budget"] = nullptr;
    if (measured.meets_budget) entry["meets_budget"] = *measured.meets_budget;
    if (is_modelled(measured.method)) entry["modelled"] = true;
    if (const auto& energy = measured.energy) {
      entry.update({{"energy_mj", energy->energy_mj.median},
                    {"energy_mj_spread", energy->energy_mj.spread()},
                    {"power_w", energy->power_w.median},
                    {"power_w_spread", energy->power_w.spread()},
                    {"throttled", energy->throttled}});
    }
    if (measurements.methods.size() == 1) {
      json.update(entry);
    } else {
      json["results"].push_back(entry);
    }
  }
  print_json(json);
}

}  // namespace polytrig::cli
