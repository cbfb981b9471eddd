#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "apps/sum/quality.hpp"
#include "apps/sum/runner.hpp"
#include "cli/commands.hpp"
#include "cli/output_files.hpp"
#include "cli/progress_bar.hpp"
#include "cli/table.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/numpy/npy.hpp"
#include "support/numpy/npz.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

struct SumReport {
  const apps::sum::Request& request;
  const apps::sum::Runner& runner;
  Device device;
  double ms = 0;
  apps::sum::Check check = apps::sum::Check::none;
  std::size_t checked_outputs = 0;
  std::optional<apps::sum::Quality> quality;

  [[nodiscard]] bool misses_tolerance() const {
    return quality && quality->error > request.tolerance;
  }
};

void print_sum(const SumReport& report) {
  const apps::sum::Sizes& sizes = report.runner.sizes();
  fmt::print("The {} on the {} ({}): {} inputs, {} outputs, {} terms, {} column{}\n",
             report.request.definition.is_adjoint ? "adjoint sum" : "sum",
             report.device == Device::cpu ? "CPU" : "GPU", device_name(report.device), sizes.inputs,
             sizes.outputs, sizes.terms, sizes.columns, sizes.columns == 1 ? "" : "s");
  fmt::print("Method {}. {}\n", report.runner.choice().method, report.runner.choice().reason);
  fmt::print("It took {:.4g} ms, in one run.\n", report.ms);
  if (!report.quality) return fmt::print("The output is not checked.\n");
  fmt::print(
      "Checked against float64 on {} {} outputs: the worst column's error is {:.2e}, which {} the "
      "tolerance of {:g}.\n",
      report.check == apps::sum::Check::full ? "all" : "a sample of", report.checked_outputs,
      report.quality->error, report.misses_tolerance() ? "misses" : "keeps",
      report.request.tolerance);
}

void print_sum_json(const SumReport& report) {
  const apps::sum::Sizes& sizes = report.runner.sizes();
  const apps::sum::Definition& definition = report.request.definition;
  const polytrig_choice& choice = report.runner.choice();
  nlohmann::ordered_json json = {{"device", to_string(report.device)},
                                 {"device_name", device_name(report.device)},
                                 {"voxels", definition.is_adjoint ? sizes.inputs : sizes.outputs},
                                 {"samples", definition.is_adjoint ? sizes.outputs : sizes.inputs},
                                 {"terms", sizes.terms},
                                 {"columns", sizes.columns},
                                 {"shape", sizes.out_shape},
                                 {"sign", definition.sign},
                                 {"unit", definition.unit == Unit::turns ? "turns" : "radians"},
                                 {"adjoint", definition.is_adjoint},
                                 {"tolerance", report.request.tolerance},
                                 {"method", choice.method},
                                 {"reason", choice.reason},
                                 {"expected_error", choice.expected_error},
                                 {"kernel_ms", report.ms},
                                 {"check", to_string(report.check)},
                                 {"checked_outputs", report.checked_outputs},
                                 {"error", nullptr},
                                 {"rel_l2_error", nullptr},
                                 {"meets_tolerance", nullptr}};
  if (const auto& quality = report.quality) {
    json.update({{"error", quality->error},
                 {"rel_l2_error", quality->rel_l2_error},
                 {"meets_tolerance", !report.misses_tolerance()},
                 {"sampled", report.check == apps::sum::Check::sample},
                 {"unchecked_columns", quality->unchecked_columns}});
  }
  print_json(json);
}

void save_sum(const std::filesystem::path& path, const numpy::Array& out) {
  const bool is_archive = lower_case(path.extension().string()) == ".npz";
  write_file(path, is_archive ? numpy::npz_bytes({{"out", out}}) : npy_bytes(out));
}

void check_sum(const apps::sum::Input& input, SumReport& report) {
  report.check = report.request.check.value_or(usual_check(report.runner.sizes()));
  if (report.check == apps::sum::Check::none) return;
  const numpy::Array& out = report.runner.result();
  const apps::sum::Definition& definition = report.request.definition;
  apps::sum::Reference reference =
      make_reference(input, definition, report.check, out, progress_bar());
  const apps::sum::Quality quality =
      assess_against(report.request.tolerance, input, definition, out, reference, progress_bar());
  const std::size_t columns = report.runner.sizes().columns;
  if (quality.unchecked_columns > 0) {
    fmt::print(stderr,
               "Note: {} of the {} columns have a weight that is not finite, so their results are "
               "not finite and are not checked.\n",
               quality.unchecked_columns, columns);
  }
  if (std::cmp_equal(quality.unchecked_columns, columns)) {
    report.check = apps::sum::Check::none;
    return;
  }
  if (!reference.is_sampled()) report.check = apps::sum::Check::full;
  report.checked_outputs = reference.rows.size();
  report.quality = quality;
}

}  // namespace

int sum_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig sum IN.npz -o OUT.npy [OPTIONS]\n\n"
      "Computes out[v, c] = sum over s of w[s, c] exp(sign 2 pi i x[v].k[s]).\n"
      "IN holds x and k, of shape (..., D), and w. That has the leading shape of k, and may have\n"
      "one more axis for the columns. The result has the leading shape of x.");
  apps::sum::Request request;
  line.add_options()("output,o", value("FILE"), "write the result to this .npy file");
  line.add_table(accuracy_options(request));
  line.add_table(definition_options(request.definition));
  line.add_table({check_option(request)});
  line.add_device("where the sum is computed (default: auto)");
  line.add_json();
  if (!line.parse(arguments, 1)) return 0;
  if (line.operands().empty()) throw InputError("sum needs an .npz file that holds x, k and w");

  const std::string source = line.operands()[0];
  const std::string device_choice = line.text("device", "auto");
  const Device device = choose_device(device_choice);
  const auto output = line.find<std::string>("output");
  if (output && would_overwrite(*output, source, apps::sum::is_input_array)) {
    throw InputError(fmt::format("--output '{}' would overwrite the input '{}'", *output, source));
  }
  if (output) require_writable(*output);

  const apps::sum::PlacedInput placed(apps::sum::load_input(source), device);
  apps::sum::Runner runner(placed, request);
  if (const auto note = ignored_arrays_note(placed.input()))
    fmt::print(stderr, "Note: {}.\n", *note);
  if (device == Device::cpu && lower_case(device_choice) == "auto") {
    fmt::print(stderr, "Note: running on the CPU, since {}.\n", gpu_problem());
  }
  if (!output) fmt::print(stderr, "Note: without -o the result is not kept.\n");

  SumReport report{request, runner, device, runner.compute(progress_bar())};
  if (output) save_sum(*output, runner.result());
  check_sum(placed.input(), report);
  (line.has("json") ? print_sum_json : print_sum)(report);
  if (report.misses_tolerance() && !request.names_method()) {
    const char* fault = std::isinf(report.quality->error)
                            ? "is not finite; are the weights too large for their type?"
                            : "misses the tolerance";
    throw CheckFailed(
        fmt::format("column {} of the result {}", report.quality->worst_column, fault));
  }
  return 0;
}

}  // namespace polytrig::cli
