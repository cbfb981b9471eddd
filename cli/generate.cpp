#include "polytrig/generate.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/table.hpp"
#include "cli/verify_output.hpp"
#include "kernels/search/request.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"

namespace polytrig::cli {
namespace {

void print_generated_json(const GeneratedHeader& generated, Device device) {
  const Contract& contract = generated.contract;
  nlohmann::ordered_json json = checked_header_json(contract, contract.findings, device);
  json["runners_up"] = nlohmann::ordered_json::array();
  for (const Alternative& line : generated.table) {
    if (line.chosen) continue;
    json["runners_up"].push_back({{"method", line.method},
                                  {"operations", line.cost.issue_slots},
                                  {"sampled_error", line.error}});
  }
  if (!generated.advice.empty()) json["advice"] = generated.advice;
  print_json(json);
}

void print_generated(const GeneratedHeader& generated, Device device) {
  const Contract& contract = generated.contract;
  print_checked_header(contract, contract.findings, device);
  fmt::print(
      "\nThe choice and the runners-up, whose errors are sampled:\n  Operations  {:>10}  Method\n",
      contract.budget.metric == ErrorMetric::ulp ? "ULP" : "Error");
  for (const Alternative& line : generated.table) {
    fmt::print("{} {:>10}  {:>10.3g}  {}\n", line.chosen ? '>' : ' ', line.cost.issue_slots,
               line.error, line.method);
  }
  if (!generated.advice.empty()) fmt::print("\n{}\n", generated.advice);
}

}  // namespace

int generate_command(const Arguments& arguments) {
  std::string names;
  for (const kernels::Family& family : kernels::named_families()) {
    names += (names.empty() ? "" : ", ") + family.name;
  }
  CommandLine line(
      "Usage: polytrig generate NAME|EXPR -o FILE\n"
      "         (--max-error E | --max-rel-error R | --max-ulp U | --degree N)\n\n"
      "Writes the cheapest function that keeps the budget, checked on every f32 or f16 input.\n"
      "NAME is one of: " +
      names +
      "\n"
      "Example: polytrig generate sincos --max-error 1e-4 --range -100:100 -o fast_trig.h");
  GenerateRequest request;
  line.add_table(kernels::generate_options(request));
  line.add_device("where the function is checked (default: auto)");
  line.add_options()("output,o", value("FILE")->required(), "the header to write");
  line.add_json();
  if (!line.parse(arguments, 1)) return 0;
  if (line.operands().empty())
    throw InputError("generate needs an expression in x, or one of " + names);
  request.function = line.operands().front();
  const Device device = choose_device(line.text("device", "auto"));
  const std::string output = line.text("output");
  require_writable(output);

  const GeneratedHeader generated = generate(request, device, progress_bar());
  write_file(output, generated.header);
  (line.has("json") ? print_generated_json : print_generated)(generated, device);
  return 0;
}

}  // namespace polytrig::cli
