#include "kernels/header/contract.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cfloat>
#include <cstdlib>
#include <map>

#include "kernels/families/family.hpp"
#include "kernels/search/acceptance.hpp"
#include "kernels/search/identifier.hpp"
#include "kernels/search/spelling.hpp"
#include "polytrig/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {
namespace {

constexpr std::string_view kOpening = "// polytrig function header, format ";
/// A formatter would run the contract's lines together.
constexpr std::string_view kFormatterOff = "// clang-format off";
constexpr std::string_view kClosing = "// clang-format on";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kEveryInput = "every input";
constexpr std::string_view kCudaOnly = "CUDA only: ";

/// Text that stays inside a // comment: no line ends, and nothing that could join the next line.
std::string comment_text(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7f || c == '\\' || c == '?'; }, ' ');
  return std::string(trim(text));
}

std::string domain_text(const FunctionSpec& spec) {
  if (takes_every_input(spec)) {
    return fmt::format("{}; {}", kEveryInput,
                       is_periodic(spec) ? "NaN for what is not finite" : "special values as in C");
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

/// The "Key: value" lines of one contract.
class Lines {
 public:
  void add(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return;
    last_ = &(values_[std::string(trim(line.substr(0, colon)))] = trim(line.substr(colon + 1)));
  }

  /// A formatter may have wrapped a long line.
  void continue_last(std::string_view line) {
    if (last_ != nullptr && !line.empty()) *last_ += " " + std::string(line);
  }

  [[nodiscard]] std::string find(const std::string& key) const {
    return values_.contains(key) ? values_.at(key) : "";
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    if (find(key).empty()) throw InputError(fmt::format("the contract has no '{}' line", key));
    return find(key);
  }

  /// The number that follows `before` in the line, or that opens it.
  [[nodiscard]] double number(const std::string& key, std::string_view before = "") const {
    const std::string line = text(key);
    const std::size_t at = line.find(before);
    const char* start = line.c_str() + (at == std::string::npos ? line.size() : at + before.size());
    char* end = nullptr;
    const double value = std::strtod(start, &end);
    if (end == start || !std::isfinite(value)) {
      throw InputError(fmt::format("the contract's '{}' line is damaged: {}", key, line));
    }
    return value;
  }

 private:
  std::map<std::string, std::string> values_;
  std::string* last_ = nullptr;
};

std::vector<Lines> contracts_in(std::string_view text) {
  std::vector<Lines> contracts;
  bool inside = false;
  for (const std::string& line : split(text, '\n')) {
    if (const std::size_t at = line.find(kOpening); at != std::string::npos) {
      if (const std::string format = line.substr(at + kOpening.size());
          format != "1" && format != "2") {
        throw InputError(fmt::format(
            "the header has format {}, and this polytrig reads formats 1 and 2", format));
      }
      contracts.emplace_back();
      inside = true;
    } else if (inside = inside && line.starts_with("//"); inside) {
      const std::string_view content = trim(std::string_view(line).substr(2));
      const bool keyed =
          content.find(": ") != std::string_view::npos && std::isupper(content[0]) != 0;
      keyed ? contracts.back().add(content) : contracts.back().continue_last(content);
    }
  }
  return contracts;
}

FunctionSpec subject_in(const Lines& lines) {
  FunctionSpec spec{.function = lines.text("Function"),
                    .type = parse_choice<Type>(lines.text("Type"), "type")};
  if (has_unit(spec)) spec.unit = parse_choice<Unit>(lines.text("Unit"), "unit");
  if (!family_of(spec).needs_range && lines.text("Domain").starts_with(kEveryInput)) return spec;
  spec.lo = round_to(lines.number("Domain"), spec.type);
  spec.hi = round_to(lines.number("Domain", " to "), spec.type);
  if (!(finite_part(spec).lo < finite_part(spec).hi) || std::isinf(extent(spec))) {
    throw InputError("the contract's domain is empty, or beyond its type: " + lines.text("Domain"));
  }
  return spec;
}

CheckResult findings_in(const Lines& lines, ErrorMetric budgeted) {
  const auto worst = [&](std::string_view name) {
    const std::string key(name);
    // An error that passes every double is written as the largest, which cannot be rounded up.
    const double error = lines.number(key);
    return WorstCase{error >= 1.79769e308 ? DBL_MAX : error, lines.number(key, "(")};
  };
  CheckResult findings{
      .exhaustive = lines.text("Check").starts_with("exhaustive"),
      .inputs = static_cast<std::uint64_t>(std::clamp(lines.number("Check", ", "), 0.0, 0x1p32)),
      .checksum = static_cast<std::uint32_t>(std::clamp(lines.number("Checksum"), 0.0, 0x1p32 - 1)),
      .proved = lines.text("Check").starts_with("proved")};
  if (!lines.find("Errors are").empty()) findings.sampled.emplace();
  for (const ErrorMetric metric : metrics_under(budgeted)) {
    worst_by(metric, findings) = worst(names_of(metric).worst_key);
    if (findings.sampled) worst_by(metric, *findings.sampled) = worst(names_of(metric).seen_key);
  }
  if (findings.proved || !lines.find("Proved").empty())
    findings.proved_error = lines.number("Proved");
  const std::string monotonic = lines.find("Monotonic");
  if (monotonic == "yes" || monotonic == "no") findings.monotonic = monotonic == "yes";
  for (const auto& [statement, member] : kProperties) {
    for (const bool holding : {true, false}) {
      if (lines.find(holding ? "Holds" : "Does not hold").find(statement) != std::string::npos) {
        findings.properties.*member = holding;
      }
    }
  }
  return findings;
}

/// The numbers of a line that lists them, with words or commas between. They may be infinite.
std::vector<double> numbers_in(const Lines& lines, const std::string& key, Type type) {
  std::vector<double> numbers;
  for (const std::string& word : split(lines.find(key), ' ')) {
    if (word.empty() || word == "to") continue;
    char* end = nullptr;
    numbers.push_back(round_to(std::strtod(word.c_str(), &end), type));
    if (end == word.c_str() || std::isnan(numbers.back())) {
      throw InputError(
          fmt::format("the contract's '{}' line is damaged: {}", key, lines.find(key)));
    }
  }
  return numbers;
}

void read_demands(const Lines& lines, Contract& contract) {
  const FunctionSpec finite = finite_part(contract.subject);
  contract.exact = numbers_in(lines, "Exact at", finite.type);
  const std::vector<double> ends = numbers_in(lines, "Bound", finite.type);
  if (ends.size() == 2) contract.bound = {ends[0], ends[1]};
  const auto is_outside = [&](double x) { return x < finite.lo || x > finite.hi; };
  if ((!ends.empty() && !contract.bound) || std::ranges::any_of(contract.exact, is_outside)) {
    throw InputError("the contract's 'Bound' or 'Exact at' line is damaged");
  }
}

Contract contract_in(const Lines& lines) {
  Contract contract{
      .command = lines.find("Command"),
      .name = lines.text("Name"),
      .subject = subject_in(lines),
      .method = lines.find("Method"),
      .operations = static_cast<int>(std::clamp(lines.number("Operations"), 0.0, 1e6)),
      .sfu_gpu = lines.find("Checked on"),
      .constants_hash = lines.text("Constants")};
  require_function_name(contract.name);
  if (!lines.find("Budget").empty()) {
    contract.budget.limit = lines.number("Budget");
    for (const ErrorMetric metric : metrics_under(ErrorMetric::relative)) {
      if (lines.text("Budget").ends_with(names_of(metric).unit)) contract.budget.metric = metric;
    }
  }
  contract.findings = findings_in(lines, contract.budget.metric);
  read_demands(lines, contract);
  if (!lines.text("Range check").starts_with("none"))
    contract.fast_limit = lines.number("Range check");
  if (const std::string languages = lines.text("Compiles as"); languages.starts_with(kCudaOnly)) {
    contract.cuda_features = languages.substr(kCudaOnly.size());
  }
  return contract;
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
  line("Domain", domain_text(spec));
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
  std::vector<std::string> exact;
  for (const double x : contract.exact) exact.push_back(decimal_text(x, spec.type));
  line("Exact at", fmt::format("{}", fmt::join(exact, ", ")));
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

std::string_view own_text(std::string_view text, const std::string& name) {
  for (std::size_t at = text.find(kOpening); at != std::string_view::npos;) {
    const std::size_t next = text.find(kOpening, at + 1);
    const std::string_view part = text.substr(at, std::min(next, text.find(kClosing, at)) - at);
    if (contracts_in(part).at(0).find("Name") == name) return part;
    at = next;
  }
  return {};
}

FunctionText function_text(std::string_view text, const Contract& contract) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return {.text = std::string(text),
          .name = contract.name,
          .subject = contract.subject,
          .cuda_only = !contract.cuda_features.empty(),
          .fast_limit = contract.fast_limit,
          .metric = contract.budget.metric,
          .bound = contract.bound};
}

}  // namespace polytrig::kernels

namespace polytrig {

Contract read_contract(std::string_view text, const std::optional<std::string>& name) {
  using namespace kernels;
  const std::vector<Lines> contracts = contracts_in(text);
  if (contracts.empty())
    throw InputError("no contract found: this is not a header of 'polytrig generate'");
  std::vector<std::string> names;
  for (const Lines& lines : contracts) {
    names.push_back(lines.text("Name"));
    if (name ? *name == names.back() : contracts.size() == 1) return contract_in(lines);
  }
  throw InputError(fmt::format(
      "the file defines {}; choose one, with --name ID in verify and FILE,name=ID elsewhere",
      fmt::join(names, ", ")));
}

}  // namespace polytrig
