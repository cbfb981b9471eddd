#include "cli/verify_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "kernels/families/family.hpp"
#include "kernels/search/spelling.hpp"
#include "kernels/verify/samples.hpp"

namespace polytrig::cli {

nlohmann::ordered_json findings_json(const CheckResult& findings) {
  nlohmann::ordered_json json = {{"max_abs_error", findings.absolute.error},
                                 {"max_abs_error_input", findings.absolute.input},
                                 {"max_ulp_error", findings.ulp.error},
                                 {"max_ulp_error_input", findings.ulp.input},
                                 {"exhaustive", findings.exhaustive},
                                 {"inputs", findings.inputs},
                                 {"checksum", findings.checksum},
                                 {"properties", nlohmann::ordered_json::object()}};
  json["check"] = kernels::kind_of_check(findings);
  json["error_kind"] = findings.sampled ? "bound" : findings.exhaustive ? "exhaustive" : "sampled";
  if (const auto& sampled = findings.sampled) {
    json["sampled_abs_error"] = sampled->absolute.error;
    json["sampled_abs_error_input"] = sampled->absolute.input;
    json["sampled_ulp_error"] = sampled->ulp.error;
    json["sampled_ulp_error_input"] = sampled->ulp.input;
  }
  for (const auto& [statement, member] : kernels::kProperties) {
    if (const auto holds = findings.properties.*member)
      json["properties"][std::string(statement)] = *holds;
  }
  return json;
}

nlohmann::ordered_json checked_header_json(const Contract& contract, const CheckResult& findings,
                                           Device device) {
  const FunctionSpec& spec = contract.subject;
  nlohmann::ordered_json json = {{"version", 1},
                                 {"name", contract.name},
                                 {"function", spec.function},
                                 {"type", spelling_of(spec.type)},
                                 {"unit", spelling_of(spec.unit)},
                                 {"range", nullptr},
                                 {"method", contract.method},
                                 {"operations", contract.operations},
                                 {"cuda_only", !contract.cuda_features.empty()},
                                 {"device", to_string(device)}};
  if (!kernels::takes_every_input(spec)) json["range"] = {spec.lo, spec.hi};
  json.update(findings_json(findings));
  if (contract.budget.metric == ErrorMetric::relative) {
    json["max_rel_error"] = findings.relative.error;
    json["max_rel_error_input"] = findings.relative.input;
    if (findings.sampled) json["sampled_rel_error"] = findings.sampled->relative.error;
  }
  if (!kernels::is_sinusoid(spec)) {
    json["monotonic"] = nullptr;
    if (findings.monotonic) json["monotonic"] = *findings.monotonic;
  }
  const std::vector<double>& exact = contract.exact;
  const bool in_pairs = kernels::takes_pair(spec);
  for (std::size_t i = 0; i < exact.size(); i += in_pairs ? 2 : 1) {
    json["exact"].push_back(in_pairs ? nlohmann::ordered_json{exact[i], exact.at(i + 1)}
                                     : nlohmann::ordered_json(exact[i]));
  }
  if (contract.bound) json["bound"] = {contract.bound->lo, contract.bound->hi};
  if (findings.proved_error) {
    json[std::isinf(contract.fast_limit) ? "proved_error" : "fast_path_proved_error"] =
        *findings.proved_error;
  }
  return json;
}

void print_checked_header(const Contract& contract, const CheckResult& findings, Device device) {
  const FunctionSpec& spec = contract.subject;
  const auto number = [&](double x) { return kernels::decimal_text(x, spec.type); };
  fmt::print("{}: {} of {}{}, {}\n", contract.name, spec.function, spelling_of(spec.type),
             kernels::has_unit(spec) ? fmt::format(" {}", spelling_of(spec.unit)) : "",
             kernels::takes_every_input(spec)
                 ? "for every input"
                 : fmt::format("from {} to {} (no range check)", number(spec.lo), number(spec.hi)));
  fmt::print("  Method         {}; {} operations\n", contract.method, contract.operations);
  for (const ErrorMetric metric : kernels::metrics_under(contract.budget.metric)) {
    const WorstCase& worst = kernels::worst_by(metric, findings);
    fmt::print("  {:<15}{:.6g} at {} = {}\n", kernels::names_of(metric).worst_key, worst.error,
               kernels::input_name(spec), number(worst.input));
  }
  if (const auto& sampled = findings.sampled) {
    fmt::print("  Errors are     {}\n", kernels::meaning_of_bounds(findings));
    fmt::print("  Seen           {:.6g} and {:.6g} ULP\n", sampled->absolute.error,
               sampled->ulp.error);
  }
  for (const bool holding : {true, false}) {
    const std::string statements = kernels::properties_text(findings.properties, holding);
    if (!statements.empty())
      fmt::print("  {:<15}{}\n", holding ? "Holds" : "Does not hold", statements);
  }
  for (const std::string& input : kernels::input_texts(spec, contract.exact)) {
    fmt::print("  Exact at       {}\n", input);
  }
  if (const auto& bound = contract.bound) {
    fmt::print("  Bound          {} to {}\n", number(bound->lo), number(bound->hi));
  }
  if (!kernels::is_sinusoid(spec)) {
    fmt::print("  Monotonic      {}\n", kernels::monotonic_text(spec, findings));
  }
  fmt::print("  Check          {}, {} inputs, on the {} ({})\n",
             findings.exhaustive ? "exhaustive"
             : findings.proved   ? "proved, and sampled"
                                 : "sampled, not exhaustive",
             findings.inputs, device == Device::cuda ? "GPU" : "CPU", device_name(device));
  if (findings.proved_error)
    fmt::print("  Proved         {}\n", kernels::proof_text(contract, findings));
  if (!contract.cuda_features.empty()) fmt::print("  CUDA only      {}\n", contract.cuda_features);
}

}  // namespace polytrig::cli
