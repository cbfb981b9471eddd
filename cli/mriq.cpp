#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "apps/mriq/choose.hpp"
#include "apps/mriq/load.hpp"
#include "cli/commands.hpp"
#include "cli/mriq_files.hpp"
#include "cli/mriq_options.hpp"
#include "cli/mriq_output.hpp"
#include "polytrig/error.hpp"
#include "runtime/measure/nvml.hpp"
#include "runtime/nvrtc.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

/// The rows of --compare.
const Arguments kComparedOnGpu = {"sinf",           "sincosf", "sincospif", "__sinf",
                                  "poly:3",         "poly:7",  "mix:7",     "mix:9",
                                  "__sinf+table:1", "table16", "best"};
const Arguments kComparedOnCpu = {"sinf", "poly:3", "poly:5", "poly:7", "poly:9"};

void declare_mriq_options(CommandLine& line, apps::mriq::Request& request) {
  auto add = line.add_options();
  add("input,i", value("INPUT"), kMriqInputHelp);
  add("output,o", value("FILE"), "write the result, Q, to this file");
  add("method", value<Arguments>("M..."),
      "how sine and cosine are computed: sinf, sincosf, sincospif, __sinf, poly:DEGREE, mix:DEGREE "
      "(__sinf beside a polynomial), table, table16, or best, the default: the fastest within the "
      "budget");
  add("compare", "compare the usual methods in one run");
  line.add_device("where the sum is computed (default: auto)");
  line.add_table(request_options(request));
  add("reference", value("FILE"), "compare with this output, in place of a float64 sum");
  add("energy", "measure energy and power too (4 seconds a method)");
  add("save-input", value("FILE"), "write the input, such as a built-in one");
  line.add_json();
}

apps::mriq::Input input_option(const CommandLine& line) {
  const auto name = line.find<std::string>("input");
  if (!name) throw InputError("mriq needs an input: -i FILE, or -i scattered for a built-in one");
  apps::mriq::Input input = load_input_with_notes(*name);
  const bool is_complex = std::ranges::any_of(input.phi_im, [](float part) { return part != 0; });
  if (std::error_code ignored; is_complex && std::filesystem::exists(*name, ignored)) {
    fmt::print(stderr,
               "Note: MRI-Q's weights are |phi|^2. To sum complex k-space data as it is, use "
               "'polytrig sum'.\n");
  }
  for (const std::string& word : line.operands()) {
    const auto count = parse_integer(word);
    if (!count) throw InputError(fmt::format("numK must be a whole number, not '{}'", word));
    apps::mriq::keep_first_samples(input, *count);
  }
  return input;
}

/// The methods that the user names. --compare adds its own once the input is known.
Arguments methods_option(const CommandLine& line) {
  Arguments methods = line.find<Arguments>("method").value_or(Arguments{});
  if (methods.empty() && !line.has("compare")) methods = {"best"};
  for (const std::string& method : methods) apps::mriq::check_method_spelling(method);
  if ((methods.size() > 1 || line.has("compare")) && line.has("output"))
    throw InputError("-o takes the output of one method");
  return methods;
}

void print_mriq_notes(const CommandLine& line, const apps::mriq::Measurements& measurements) {
  for (const apps::mriq::Measurement& measured : measurements.methods) {
    if (is_modelled(measured.method)) {
      fmt::print(stderr,
                 "Note: the error of {} is modelled, and its time is only the simulation's.\n",
                 measured.requested);
    }
    if (measured.method.roles[0].phases == fourier_sum::Phases::f64 &&
        measured.requested.find("f64") == std::string::npos) {
      fmt::print(stderr,
                 "Note: {} makes its phases in float64, since a float is too coarse here.\n",
                 measured.requested);
    }
  }
  if (measurements.rounding_note) fmt::print(stderr, "Note: {}.\n", *measurements.rounding_note);
  if (line.has("reference") && !line.operands().empty()) {
    fmt::print(stderr, "Note: the reference holds only if it was made with the same NUM_K.\n");
  }
  if (line.has("energy") && !measurements.methods[0].energy) {
    fmt::print(stderr, "Note: energy is not measured, since {}.\n",
               runtime::why_energy_is_absent());
  }
}

}  // namespace

int mriq_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig mriq -i INPUT [-o OUTPUT] [NUM_K] [--method M]\n\n"
      "Computes Parboil's MRI-Q, on the first NUM_K samples if given, and reports time and error.");
  apps::mriq::Request asked;
  declare_mriq_options(line, asked);
  if (!line.parse(arguments, 1)) return 0;

  const std::string choice = line.text("device", "auto");
  const Device device = choose_device(choice);
  apps::mriq::MeasureRequest request{.methods = methods_option(line), .budget = asked.budget};
  if (line.has("energy")) request.energy.emplace();
  check_mriq_outputs(line);
  const apps::mriq::Problem problem(input_option(line), device);
  request.check = choose_check(asked.check, problem);
  const auto reference_file = line.find<std::string>("reference");
  if (reference_file) {
    request.reference = apps::mriq::unrounded_reference(
        apps::mriq::load_unrounded_output(*reference_file), problem.extent().voxels);
  }
  if (device == Device::cpu && lower_case(choice) == "auto") {
    fmt::print(stderr, "Note: running on the CPU, since {}.\n", gpu_problem());
  }
  if (device == Device::cuda && !runtime::ptx_fallback_note().empty()) {
    fmt::print(stderr, "Note: {}.\n", runtime::ptx_fallback_note());
  }
  if (line.has("compare")) {
    const Arguments usual =
        methods_that_fit(device == Device::cuda ? kComparedOnGpu : kComparedOnCpu, problem);
    request.methods.insert(request.methods.begin(), usual.begin(), usual.end());
  }
  if (const auto path = line.find<std::string>("save-input")) {
    save_input(*path, problem.input());
    if (saving_rounds(*path, problem.input())) {
      fmt::print(
          stderr,
          "Note: Parboil's format rounds this input to float32; an .npz file would keep it.\n");
    }
  }

  const apps::mriq::Measurements measurements = measure(problem, request);
  if (const auto path = line.find<std::string>("output"))
    save_output(*path, measurements.methods[0].output);
  print_mriq_notes(line, measurements);
  (line.has("json") ? print_measurements_json : print_measurements)(
      problem, measurements, reference_file.value_or("float64"));
  return 0;
}

}  // namespace polytrig::cli
