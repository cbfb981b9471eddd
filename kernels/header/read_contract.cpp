// Reading back what contract.cpp writes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <cstdlib>
#include <map>

#include "kernels/families/family.hpp"
#include "kernels/header/contract.hpp"
#include "kernels/search/identifier.hpp"
#include "kernels/search/spelling.hpp"
#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {
namespace {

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

/// The numbers of a line that lists them, with words, commas or brackets between. They may be
/// infinite.
std::vector<double> numbers_in(const Lines& lines, const std::string& key, Type type) {
  std::vector<double> numbers;
  for (std::string word : split(lines.find(key), ' ')) {
    if (word.starts_with('(')) word.erase(0, 1);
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
  if ((!ends.empty() && !contract.bound) || std::ranges::any_of(contract.exact, is_outside) ||
      contract.exact.size() % family_of(finite).arguments.size() != 0) {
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
