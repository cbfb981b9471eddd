#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/calls/compare.hpp"
#include "apps/calls/library.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/table.hpp"
#include "kernels/search/spelling.hpp"
#include "polytrig/error.hpp"
#include "runtime/toolkit.hpp"
#include "support/text.hpp"

namespace polytrig::cli {
namespace {

namespace calls = apps::calls;

/// Each function takes seconds to compile and tune.
constexpr std::size_t kMaxTimedFunctions = 64;

using CallResults = std::vector<std::pair<calls::Mode, std::vector<calls::Measurement>>>;

std::string calls_usage() {
  std::string usage =
      "Usage: polytrig calls [FUNCTION]...\n\n"
      "Times functions against the math library's, each in the loop shape that is fastest for it.\n"
      "A FUNCTION is a generated header, a request such as sin,max-ulp=2,range=-1e4:1e4, or one of";
  for (std::size_t i = 0; i < calls::library().size(); ++i) {
    usage += (i % 10 == 0 ? "\n  " : " ") + calls::library()[i].label;
  }
  return usage;
}

void declare_calls_options(CommandLine& line) {
  auto add = line.add_options();
  add("range", value("LO:HI"), "the inputs (default: the headers' domain, or -pi:pi)");
  add("mode", value(choices<calls::Mode>() + "|all"),
      "what limits the timed loop (default: throughput)");
  add("only", "do not add the library's functions for the same job");
  add("fast-math", "compile for the GPU with --use_fast_math, which turns sinf into __sinf");
  add("chains", value<int>("N"), "independent calls in a thread's loop (default: tuned)");
  add("unroll", value<int>("N"), "steps in one iteration (default: tuned)");
  add("threads", value<int>("N"), "threads in a block (default: tuned)");
  line.add_device("where the functions run (default: auto)");
  line.add_json();
}

std::vector<calls::Mode> read_call_modes(const std::string& word) {
  if (lower_case(word) != "all") return {calls::parse_mode(word)};
  return {calls::Mode::throughput, calls::Mode::latency, calls::Mode::memory};
}

nlohmann::ordered_json call_json(calls::Mode mode, const calls::Measurement& measured) {
  nlohmann::ordered_json json = {{"function", measured.label},
                                 {"mode", spelling_of(mode)},
                                 {"ns_per_call", measured.ns_per_call()},
                                 {"gigacalls_per_second", 1 / measured.ns_per_call()},
                                 {"baseline", measured.baseline},
                                 {"speedup", measured.speedup},
                                 {"kernel_ms", measured.kernel_ms.median},
                                 {"kernel_ms_spread", measured.kernel_ms.spread()},
                                 {"max_abs_error", measured.errors.max_abs_error},
                                 {"max_ulp_error", measured.errors.max_ulp_error},
                                 {"chains", measured.shape.chains},
                                 {"unroll", measured.shape.unroll},
                                 {"threads", measured.shape.threads},
                                 {"free_registers", measured.shape.free_registers}};
  if (measured.baseline.empty()) json["baseline"] = json["speedup"] = nullptr;
  if (measured.registers) json["registers"] = *measured.registers;
  if (measured.gigabytes_per_second) json["gigabytes_per_second"] = *measured.gigabytes_per_second;
  return json;
}

void print_calls_json(const CallResults& results, const calls::Interval& range, Device device) {
  nlohmann::ordered_json json = {{"device", to_string(device)},
                                 {"device_name", device_name(device)},
                                 {"range", {range.lo, range.hi}}};
  for (const auto& [mode, measurements] : results) {
    for (const auto& measured : measurements) json["results"].push_back(call_json(mode, measured));
  }
  print_json(json);
}

void print_call_table(calls::Mode mode, const std::vector<calls::Measurement>& measurements) {
  const bool latency = mode == calls::Mode::latency;
  std::vector<TableRow> rows = {{std::string(spelling_of(mode)),
                                 latency ? "ns a call" : "G calls/s", "GB/s", "Spread", "Speed",
                                 "Against", "Error", "ULP", "Shape"}};
  for (const calls::Measurement& measured : measurements) {
    const auto& bandwidth = measured.gigabytes_per_second;
    const bool compared = !measured.baseline.empty() && measured.baseline != measured.label;
    rows.push_back(
        {measured.label,
         fmt::format("{:.4g}", latency ? measured.ns_per_call() : 1 / measured.ns_per_call()),
         bandwidth ? fmt::format("{:.0f}", *bandwidth) : "",
         fmt::format("{:.1f}%", 100 * measured.kernel_ms.spread() / measured.kernel_ms.median),
         compared ? fmt::format("{:.2f}", measured.speedup) : "", compared ? measured.baseline : "",
         fmt::format("{:.3g}", measured.errors.max_abs_error),
         fmt::format("{:.3g}", measured.errors.max_ulp_error), to_string(measured.shape)});
  }
  fmt::print("\n");
  print_table(rows);
}

void print_calls(const CallResults& results, const calls::Interval& range, Device device) {
  fmt::print("Measured on {}{}, with inputs from {:g} to {:g}.\n",
             device == Device::cpu ? "one core of the CPU, " : "the ", device_name(device),
             range.lo, range.hi);
  for (const auto& [mode, measurements] : results) print_call_table(mode, measurements);
  for (const calls::Measurement& measured : results.front().second) {
    if (measured.baseline.empty()) {
      fmt::print("\nNo speed for {}: no library baseline computes the same function in this run.\n",
                 measured.label);
    }
  }
  fmt::print(
      "\nErrors are sampled. A shape is chains x unroll x threads; + frees the registers.\n");
}

/// NVRTC may be installed without the Toolkit's headers, which half-precision functions need.
std::vector<calls::Callee> without_unbuildable_rivals(std::vector<calls::Callee> all,
                                                      const std::vector<calls::Callee>& named) {
  std::erase_if(all, [&](const calls::Callee& callee) {
    const bool is_rival = std::ranges::count(named, callee.label, &calls::Callee::label) == 0;
    try {
      if (is_rival && callee.subject.type == Type::f16x2) runtime::toolkit_include_folder();
      return false;
    } catch (const InputError& error) {
      fmt::print(stderr, "Left out: {}, since {}.\n", callee.label, error.what());
      return true;
    }
  });
  return all;
}

}  // namespace

int calls_command(const Arguments& arguments) {
  CommandLine line(calls_usage());
  declare_calls_options(line);
  if (!line.parse(arguments, kMaxTimedFunctions)) return 0;
  const std::vector<calls::Mode> modes = read_call_modes(line.text("mode", "throughput"));
  const Device device = choose_device(line.text("device", "auto"));
  if (line.has("fast-math") && device == Device::cpu) {
    throw InputError("--fast-math is a flag of the GPU's compiler, and this would run on the CPU");
  }
  const std::optional<std::string> range_text = line.find<std::string>("range");

  std::vector<calls::Callee> callees;
  for (const std::string& word : line.operands().empty() ? Arguments{"sinf"} : line.operands()) {
    callees.push_back(calls::load_callee(
        word, {.device = device, .range = range_text, .progress = progress_bar()}));
  }
  calls::Interval range = calls::common_range(callees);
  if (range_text) {
    const Range given = parse_range(*range_text);
    range = {given.lo, given.hi};
  }
  if (!line.has("only")) {
    callees = without_unbuildable_rivals(calls::with_rivals(callees, range, device), callees);
  }
  if (line.has("fast-math")) {
    for (calls::Callee& callee : callees) callee.compiler_options = {"--use_fast_math"};
  }

  const calls::LoopShapeChoice choice{line.find<int>("chains"), line.find<int>("unroll"),
                                      line.find<int>("threads")};
  CallResults results;
  for (const calls::Mode mode : modes) {
    results.emplace_back(mode, calls::compare(callees, calls::CallInputs(mode, range, device),
                                              choice, progress_bar()));
  }
  (line.has("json") ? print_calls_json : print_calls)(results, range, device);
  return 0;
}

}  // namespace polytrig::cli
