#include "polytrig/generate.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/verify_output.hpp"
#include "kernels/search/request.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"

namespace polytrig::cli {
namespace {

void declare_generate_options(CommandLine& line) {
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  auto add = line.add_options();
  add("max-error", text("E"), "the largest absolute error");
  add("max-ulp", text("U"), "the largest error in units in the last place of the exact value");
  add("degree", po::value<int>()->value_name("N"),
      "no budget, but this degree (the sine's, for sincos)");
  add("range", text("LO:HI"),
      "the domain, which is not checked at run time (default: every input)");
  add("unit", text("U")->default_value("radians"), "radians, turns, half-turns or degrees");
  add("type", text("T")->default_value("f32"), "f32, f16x2 or f64");
  add("target", text("T")->default_value("portable"),
      "portable, or cuda to try the special-function unit too (needs a GPU)");
  add("rounding", text("R")->default_value("rn"), "of the polynomial's FMAs: rn, rz, ru or rd");
  add("reduction", text("P"), "try only this period: none, full, half or quarter");
  add("guarantee", "demand sin(+-0) = +-0, cos(0) = 1 and |result| <= 1, as --max-ulp does");
  add("mix", "add ID_mixed, which shares a loop's calls between __sinf and the polynomial");
  add("name", text("ID"),
      "the function's name (default: fast_sin, fast_cos, fast_sincos or fast_function)");
  add("device", text("D")->default_value("auto"), "where to check: auto, cpu or cuda");
  add("output,o", text("FILE")->required(), "the header to write");
  add("json", "print one JSON object");
}

GenerateRequest read_generate_request(const CommandLine& line) {
  using kernels::parse_choice;
  if (line.operands().empty())
    throw InputError("generate needs sin, cos, sincos or an expression in x");
  const auto word = [&](const char* option) { return line.find<std::string>(option).value_or(""); };
  GenerateRequest request{.function = line.operands().front(),
                          .degree = line.find<int>("degree"),
                          .max_error = line.find<std::string>("max-error"),
                          .max_ulp = line.find<std::string>("max-ulp"),
                          .range = line.find<std::string>("range"),
                          .unit = parse_choice<Unit>(word("unit"), "unit"),
                          .type = parse_choice<Type>(word("type"), "type"),
                          .target = parse_choice<CodeTarget>(word("target"), "target"),
                          .rounding = parse_choice<Rounding>(word("rounding"), "rounding"),
                          .guarantee = line.has("guarantee"),
                          .mix = line.has("mix"),
                          .name = line.find<std::string>("name")};
  if (line.has("reduction"))
    request.reduction = parse_choice<Period>(word("reduction"), "reduction");
  return request;
}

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
  fmt::print("{}\n", json.dump(2));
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
  CommandLine line(
      "Usage: polytrig generate sin|cos|sincos|EXPR (--max-error E | --max-ulp U | --degree N) -o "
      "FILE\n\n"
      "Writes the cheapest function that keeps the budget, checked on every f32 or f16 input.\n"
      "Example: polytrig generate sincos --max-error 1e-4 --range -100:100 -o fast_trig.h");
  declare_generate_options(line);
  if (!line.parse(arguments, 1)) return 0;
  const GenerateRequest request = read_generate_request(line);
  const Device device = choose_device(line.find<std::string>("device").value_or(""));
  const std::string output = line.find<std::string>("output").value_or("");
  require_writable(output);

  const GeneratedHeader generated = generate(request, device, progress_bar());
  write_file(output, generated.header);
  (line.has("json") ? print_generated_json : print_generated)(generated, device);
  return 0;
}

}  // namespace polytrig::cli
