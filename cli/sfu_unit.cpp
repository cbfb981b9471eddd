// `sfu unit` and `sfu smallest`: the bit-accurate model.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <numbers>

#include "apps/mriq/smallest_unit.hpp"
#include "cli/mriq_options.hpp"
#include "cli/progress_bar.hpp"
#include "cli/sfu.hpp"
#include "cli/table.hpp"
#include "kernels/header/verify.hpp"
#include "polytrig/error.hpp"

namespace polytrig::cli {
namespace {

using apps::mriq::UnitVerdict;

void add_unit_options(CommandLine& line) {
  line.add_options()("input,i", value<Arguments>("INPUT..."),
                     "an MRI-Q input, as for `polytrig mriq`");
  line.add_device("where MRI-Q runs (default: auto)");
  line.add_json();
}

std::string short_input_name(const std::string& input) {
  return std::filesystem::path(input).filename();
}

nlohmann::ordered_json unit_json(const UnitVerdict& verdict, const Arguments& inputs) {
  const kernels::SineUnit& unit = verdict.unit;
  nlohmann::ordered_json json = {
      {"unit", to_string(unit.design)},     {"how", "modelled"},
      {"max_abs_error", verdict.max_error}, {"stored_widths", unit.widths},
      {"table_bits", unit.table_bits()},    {"multiplier_cells", unit.multiplier_cells()}};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const apps::mriq::Quality& quality = verdict.qualities[i];
    json["mriq"].push_back({{"input", short_input_name(inputs[i])},
                            {"rel_l2_error", quality.rel_l2_error},
                            {"worst_over_tolerance", quality.worst_over_tolerance},
                            {"passes_tolerance", quality.passes_tolerance}});
  }
  return json;
}

void print_units(const std::vector<UnitVerdict>& verdicts, const Arguments& inputs) {
  std::vector<TableRow> rows = {
      {"Unit (modelled)", "Worst error", "Stored bits", "Table bits", "Multiplier cells"}};
  for (const std::string& input : inputs)
    rows[0].push_back("Worst/tolerance on " + short_input_name(input));
  for (const auto& [unit, max_error, qualities] : verdicts) {
    TableRow row = {to_string(unit.design), fmt::format("{:.3g}", max_error),
                    fmt::format("{}", fmt::join(unit.widths, "+")),
                    std::to_string(unit.table_bits()), std::to_string(unit.multiplier_cells())};
    for (const apps::mriq::Quality& quality : qualities) {
      row.push_back(fmt::format("{:.2f} {}", quality.worst_over_tolerance,
                                quality.passes_tolerance ? "pass" : "FAIL"));
    }
    rows.push_back(row);
  }
  print_table(rows);
  fmt::print(
      "\nA unit is SEGMENTS/DEGREE/COEFFICIENT_BITS/DATAPATH_BITS. Errors are exhaustive.\n");
}

/// The error of __sinf on every float from 0 to `hi`. The first quarter turn shows the hardware's
/// own error best, because the multiplication by 1 / (2 pi) before it adds least there.
double real_sfu_error(double hi) {
  const FunctionSpec spec{.lo = 0, .hi = static_cast<float>(hi)};
  for (const auto& [name, findings] : kernels::check_library(spec, Device::cuda)) {
    if (name == "__sinf") return findings.value().absolute.error;
  }
  throw std::logic_error("__sinf was not measured");
}

}  // namespace

int sfu_unit_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig sfu unit [--segments N] [--degree N] [--coefficient-bits N] "
      "[--datapath-bits N]\n\n"
      "Models a table-and-polynomial sine unit bit for bit. With a GPU, measures __sinf beside "
      "it.");
  kernels::UnitDesign design;
  line.add_table(
      {{"segments", "N", field(design.segments),
        "table entries in a quarter turn: a power of two up to 4096"},
       {"degree", "0|1|2", field(design.degree), "the degree of each segment's polynomial"},
       {"coefficient-bits", "N", field(design.coefficient_bits),
        "a coefficient's bits after the binary point: 4 to 26"},
       {"datapath-bits", "N", field(design.datapath_bits),
        "the bits of the phase within a quarter turn: up to 24"}});
  add_unit_options(line);
  if (!line.parse(arguments, 0)) return 0;

  const Device device = choose_device(line.text("device", "auto"));
  const Arguments inputs = line.find<Arguments>("input").value_or(Arguments{});
  UnitVerdict verdict{kernels::build_unit(design)};
  verdict.max_error = exhaustive_error(verdict.unit);
  for (const std::string& input : inputs) {
    const apps::mriq::Problem problem(load_input_with_notes(input), device);
    verdict.qualities.push_back(quality_on_unit(design, problem, full_reference(problem)));
  }

  nlohmann::ordered_json json = unit_json(verdict, inputs);
  std::string comparison = "Measuring the real __sinf beside it needs a GPU.";
  if (device == Device::cuda) {
    const double quarter = real_sfu_error(std::numbers::pi / 2);
    const double half = real_sfu_error(std::numbers::pi);
    json["__sinf"] = {
        {"how", "measured"}, {"max_abs_error_to_half_pi", quarter}, {"max_abs_error_to_pi", half}};
    comparison = fmt::format(
        "Measured on the {}, __sinf is off by up to {:.3g} on [0, pi/2] and {:.3g} on [0, pi].",
        runtime::gpu().name, quarter, half);
  }
  if (line.has("json")) {
    print_sfu_json(json, device);
  } else {
    print_units({verdict}, inputs);
    fmt::print("{}\n", comparison);
  }
  return 0;
}

int sfu_smallest_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig sfu smallest [-i INPUT]... [--max-rel-l2 E]\n\n"
      "Finds, for each degree, the unit with the fewest table bits and multiplier cells on which\n"
      "MRI-Q meets the budget for every input. Without a GPU, give it small inputs.");
  add_unit_options(line);
  apps::mriq::Budget budget;
  line.add_table({budget_option(budget)});
  if (!line.parse(arguments, 0)) return 0;

  const Device device = choose_device(line.text("device", "auto"));
  const Arguments inputs = line.find<Arguments>("input").value_or(Arguments{"scattered"});
  std::deque<apps::mriq::Problem> loaded;
  std::vector<const apps::mriq::Problem*> problems;
  for (const std::string& input : inputs) {
    problems.push_back(&loaded.emplace_back(load_input_with_notes(input), device));
  }
  std::vector<UnitVerdict> found = smallest_units(problems, budget, progress_bar());
  if (found.empty())
    throw CheckFailed(fmt::format("no unit of up to 18 bits meets {}", to_string(budget)));
  std::ranges::sort(found, {}, [](const UnitVerdict& v) { return apps::mriq::unit_size(v.unit); });

  nlohmann::ordered_json json = {{"budget", to_string(budget)}};
  for (const UnitVerdict& verdict : found) json["units"].push_back(unit_json(verdict, inputs));
  line.has("json") ? print_sfu_json(json, device) : print_units(found, inputs);
  return 0;
}

}  // namespace polytrig::cli
