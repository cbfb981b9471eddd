#include "kernels/header/contract.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "kernels/families/family.hpp"
#include "kernels/search/acceptance.hpp"
#include "kernels/search/spelling.hpp"
#include "kernels/verify/samples.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {
namespace {

/// A formatter would run the contract's lines together.
constexpr std::string_view kFormatterOff = "// clang-format off";

/// Text that stays inside a // comment: no line ends, and nothing that could join the next line.
std::string comment_text(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7f || c == '\\' || c == '?'; }, ' ');
  return std::string(trim(text));
}

std::string domain_text(const Contract& contract) {
  const FunctionSpec& spec = contract.subject;
  if (takes_every_input(spec)) {
    return fmt::format("{}; {}", kEveryInput,
                       is_periodic(spec) ? "NaN for what is not finite"
                       : contract.bound  ? "special values as in C, within the bound"
                                         : "special values as in C");
  }
  return fmt::format("{} to {}", decimal_text(spec.lo, spec.type),
                     decimal_text(spec.hi, spec.type));
}

std::string range_check_text(const Contract& contract) {
  if (std::isinf(contract.fast_limit)) {
    return "none; no check is emitted, and outside the domain nothing is promised";
  }
  return fmt::format("{} and beyond, in magnitude, go to a slower fallback", contract.fast_limit);
}

/// A header that needs nothing of format 2 is written in format 1, which release 0.1 can read.
int format_of(const Contract& contract) {
  const bool named_in_format_1 = is_sinusoid(contract.subject) || !is_named(contract.subject);
  return named_in_format_1 && !contract.findings.sampled && contract.exact.empty() &&
                 contract.budget.metric != ErrorMetric::relative
             ? 1
             : 2;
}

std::string worst_text(const WorstCase& worst, std::string_view unit, const FunctionSpec& spec) {
  return fmt::format("{:.6g} {} at {} = {} ({})", rounded_up(worst.error, 6), unit,
                     input_name(spec), decimal_text(worst.input, spec.type), hex_text(worst.input));
}

}  // namespace

std::string properties_text(const Properties& properties, bool holding) {
  std::vector<std::string_view> statements;
  for (const auto& [statement, member] : kProperties) {
    if (properties.*member == holding) statements.push_back(statement);
  }
  return fmt::format("{}", fmt::join(statements, "; "));
}

std::string_view input_name(const FunctionSpec& spec) { return takes_pair(spec) ? "t" : "x"; }

std::string_view monotonic_text(const FunctionSpec& spec, const CheckResult& findings) {
  if (is_sinusoid(spec)) return "";
  if (!findings.monotonic) return "not known; the sample shows no step back";
  return *findings.monotonic ? "yes" : "no";
}

std::string_view meaning_of_bounds(const CheckResult& findings) {
  return findings.proved
             ? "proved bounds, with every rounding at its worst"
             : "the larger of the sample's and of bounds with every rounding at its worst";
}

std::string proof_text(const Contract& contract, const CheckResult& findings) {
  if (!findings.proved_error) return "";
  return fmt::format(
      "{:.6g} {}{}", rounded_up(*findings.proved_error, 6), names_of(contract.budget.metric).unit,
      std::isinf(contract.fast_limit) ? "" : fmt::format(" where |x| < {}", contract.fast_limit));
}

std::string hash_of_constants(std::string_view source) {
  const std::string text(source);
  std::string values;
  for (std::size_t at = text.find("0x"); at != std::string::npos; at = text.find("0x", at + 1)) {
    char* end = nullptr;
    const double value = std::strtod(&text[at], &end);
    const bool is_float = std::string_view(&text[at], end).find('p') != std::string_view::npos;
    const bool in_comment = text.find("//", text.rfind('\n', at) + 1) < at;
    if (is_float && !in_comment)
      values += fmt::format("{:a} ", at > 0 && text[at - 1] == '-' ? -value : value);
  }
  return content_hash({values}).substr(0, 16);
}

std::string with_contract(const Contract& contract, std::string_view definitions) {
  const FunctionSpec& spec = contract.subject;
  const CheckResult& findings = contract.findings;
  std::string comment = fmt::format("{}{}\n{}\n", kOpening, format_of(contract), kFormatterOff);
  const auto line = [&](std::string_view key, std::string_view value) {
    if (value.empty()) return;
    comment +=
        fmt::format("// {:<14} {}\n", fmt::format("{}:", key), comment_text(std::string(value)));
  };
  line("Command", contract.command);
  line("Name", contract.name);
  line("Function", spec.function);
  line("Type", spelling_of(spec.type));
  if (has_unit(spec)) line("Unit", spelling_of(spec.unit));
  line("Domain", domain_text(contract));
  line("Range check", range_check_text(contract));
  if (std::isfinite(contract.budget.limit)) {
    line("Budget",
         fmt::format("{} {}", contract.budget.limit, names_of(contract.budget.metric).unit));
  }
  const auto error_lines = [&](const auto& errors, std::string_view MetricNames::*key) {
    for (const ErrorMetric metric : metrics_under(contract.budget.metric)) {
      const MetricNames names = names_of(metric);
      line(names.*key, worst_text(worst_by(metric, errors), names.unit, spec));
    }
  };
  error_lines(findings, &MetricNames::worst_key);
  if (findings.sampled) {
    line("Errors are", meaning_of_bounds(findings));
    error_lines(*findings.sampled, &MetricNames::seen_key);
  }
  line("Holds", properties_text(findings.properties, true));
  line("Does not hold", properties_text(findings.properties, false));
  line("Exact at", fmt::format("{}", fmt::join(input_texts(spec, contract.exact), ", ")));
  if (const auto& bound = contract.bound) {
    line("Bound", fmt::format("{} to {}", decimal_text(bound->lo, spec.type),
                              decimal_text(bound->hi, spec.type)));
  }
  line("Monotonic", monotonic_text(spec, findings));
  line("Operations", std::to_string(contract.operations));
  line("Method", contract.method);
  line("Check", fmt::format("{}, {} inputs{}", kind_of_check(findings), findings.inputs,
                            findings.proved ? " sampled as well" : ""));
  line("Proved", proof_text(contract, findings));
  line("Checked on", contract.sfu_gpu);
  line("Checksum", fmt::format("{:#010x}", findings.checksum));
  line("Constants", contract.constants_hash);
  line("Compiles as", contract.cuda_features.empty()
                          ? "C99, C++17 and CUDA"
                          : std::string(kCudaOnly) + contract.cuda_features);
  return fmt::format("{}\n{}{}\n", comment, definitions, kClosing);
}

}  // namespace polytrig::kernels
