#include "cli/sfu.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/table.hpp"
#include "experiments/provenance.hpp"
#include "polytrig/error.hpp"

namespace polytrig::cli {
namespace {

constexpr int kSfuFormat = 1;

constexpr const char* kSfuUsage = R"(Usage: polytrig sfu [SUBCOMMAND] [OPTIONS]

What would a cheaper special-function unit buy? Every figure is modelled unless it says measured.

  unit       One unit's exhaustive error and size, and MRI-Q's quality on it (the default)
  smallest   The smallest units on which MRI-Q meets a budget
  predict    MRI-Q's time and energy from a machine file, and beside measurements
  require    The unit that a given speed-up and power would need
  calibrate  Fit a machine file to this GPU

'polytrig sfu SUBCOMMAND --help' lists its options.
)";

}  // namespace

void print_sfu_json(const nlohmann::ordered_json& result, Device device) {
  nlohmann::ordered_json json = {{"format", kSfuFormat}};
  json.update(result);
  json["provenance"] = experiments::machine_provenance(device);
  json["provenance"]["date"] = experiments::timestamp();
  print_json(json);
}

int sfu_command(const Arguments& arguments) {
  const std::string first = arguments.empty() ? "" : arguments[0];
  if (first == "--help" || first == "-h") {
    fmt::print("{}", kSfuUsage);
    return 0;
  }
  if (first.empty() || first[0] == '-') return sfu_unit_command(arguments);

  const std::map<std::string, int (*)(const Arguments&)> subcommands = {
      {"unit", sfu_unit_command},
      {"smallest", sfu_smallest_command},
      {"predict", sfu_predict_command},
      {"require", sfu_require_command},
      {"calibrate", sfu_calibrate_command}};
  if (!subcommands.contains(first)) {
    throw InputError(
        fmt::format("unknown subcommand '{}'; 'polytrig sfu --help' lists them", first));
  }
  return subcommands.at(first)({arguments.begin() + 1, arguments.end()});
}

}  // namespace polytrig::cli
