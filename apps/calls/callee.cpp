#include "apps/calls/callee.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "apps/calls/library.hpp"
#include "kernels/header/contract.hpp"
#include "kernels/search/request.hpp"
#include "polytrig/error.hpp"
#include "polytrig/generate.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace polytrig::apps::calls {
namespace {

/// A thousand times the size of a generated header.
constexpr std::uintmax_t kMaxHeaderBytes = 16 << 20;

const std::vector<std::string> kCalleeKeys = {"max-error", "max-ulp",   "degree", "range",
                                              "unit",      "type",      "target", "rounding",
                                              "reduction", "guarantee", "mix",    "name"};

/// Unlike Settings, this keeps the letter case, slashes and commas of paths, names and
/// expressions.
struct Spelling {
  std::string head;
  std::map<std::string, std::string> settings;

  [[nodiscard]] std::optional<std::string> find(const std::string& key) const {
    return settings.contains(key) ? std::optional(settings.at(key)) : std::nullopt;
  }

  [[nodiscard]] bool says_yes(const std::string& key) const {
    return kernels::position_of_spelling(find(key).value_or("no"), std::array{"no", "yes"}, key) ==
           1;
  }

  template <class Choice>
  void read(const std::string& key, Choice& choice) const {
    if (const auto word = find(key)) choice = kernels::parse_choice<Choice>(*word, key);
  }
};

Spelling parse_spelling(const std::string& text) {
  const std::size_t equals = text.find('=', text.find(','));
  const std::size_t comma = equals == std::string::npos ? equals : text.rfind(',', equals);
  Spelling spelling{std::string(trim(text.substr(0, comma)))};
  if (comma == std::string::npos) return spelling;
  for (const std::string& item : split(text.substr(comma + 1), ',')) {
    const std::vector<std::string> sides = split(item, '=');
    if (sides.size() != 2) {
      throw InputError(fmt::format("'{}' in '{}' is not of the form KEY=VALUE", item, text));
    }
    std::string key = lower_case(sides[0]);
    std::ranges::replace(key, '_', '-');
    if (std::ranges::count(kCalleeKeys, key) == 0) {
      throw InputError(fmt::format("unknown setting '{}' in '{}'; the nearest is '{}'", sides[0],
                                   text, nearest_word(key, kCalleeKeys)));
    }
    if (!spelling.settings.emplace(key, sides[1]).second) {
      throw InputError(fmt::format("{} is set twice in '{}'", key, text));
    }
  }
  return spelling;
}

GenerateRequest request_in(const Spelling& spelling, const CalleeContext& context) {
  GenerateRequest request{.function = spelling.head,
                          .max_error = spelling.find("max-error"),
                          .max_ulp = spelling.find("max-ulp"),
                          .range = spelling.find("range") ? spelling.find("range") : context.range,
                          .guarantee = spelling.says_yes("guarantee"),
                          .mix = spelling.says_yes("mix"),
                          .name = spelling.find("name")};
  if (const auto word = spelling.find("degree")) {
    const std::optional<long long> degree = parse_integer(*word);
    if (!degree || *degree != static_cast<int>(*degree)) {
      throw InputError(fmt::format("degree must be a small whole number, not '{}'", *word));
    }
    request.degree = static_cast<int>(*degree);
  }
  spelling.read("unit", request.unit);
  spelling.read("type", request.type);
  spelling.read("target", request.target);
  spelling.read("rounding", request.rounding);
  if (spelling.find("reduction")) spelling.read("reduction", request.reduction.emplace());
  return request;
}

/// The error that the header promises: its budget, or else the worst error that an exhaustive check
/// found.
ErrorBudget promise_of(const Contract& contract) {
  if (std::isfinite(contract.budget.limit) || !contract.findings.exhaustive) return contract.budget;
  return {ErrorMetric::absolute, contract.findings.absolute.error};
}

Callee header_callee(const std::string& label, const std::string& text, const Spelling& spelling) {
  const Contract contract = read_contract(text, spelling.find("name"));
  const kernels::FunctionText function = kernels::function_text(text, contract);
  const bool mixes = spelling.says_yes("mix");
  const std::string mixer = contract.name + "_mixed";
  if (mixes && text.find(mixer) == std::string::npos) {
    throw InputError(fmt::format("{} was generated without --mix", spelling.head));
  }
  return {.label = label,
          .subject = contract.subject,
          .definitions = function.text,
          .call = mixes ? call_statement(contract.subject, mixer, "x, slot")
                        : call_statement(contract.subject, contract.name),
          .cuda_only = function.cuda_only || mixes,
          .promise = promise_of(contract)};
}

std::string read_header(const Spelling& spelling, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / spelling.head;
  std::error_code unreadable;
  if (!path.has_extension() && !exists(path, unreadable)) {
    std::vector<std::string> names;
    for (const Callee& callee : library()) names.push_back(callee.label);
    throw InputError(fmt::format(
        "'{}' is no file, no request with max-error, max-ulp or degree, and no function of the "
        "library; the nearest of those is '{}'",
        spelling.head, nearest_word(spelling.head, names)));
  }
  for (const auto& [key, value] : spelling.settings) {
    if (key != "name" && key != "mix") {
      throw InputError(fmt::format("{} is for requests: a header is timed as it is", key));
    }
  }
  return read_file(path, kMaxHeaderBytes);
}

}  // namespace

std::string call_statement(const FunctionSpec& spec, std::string_view function,
                           std::string_view arguments) {
  return kernels::result_count(spec) == 2 ? fmt::format("::{}({}, y, y + 1)", function, arguments)
                                          : fmt::format("y[0] = ::{}({})", function, arguments);
}

Callee load_callee(const std::string& spelling, const CalleeContext& context) {
  for (const Callee& callee : library()) {
    if (callee.label == lower_case(trim(spelling))) return callee;
  }
  const Spelling parts = parse_spelling(spelling);
  const bool is_request = parts.find("max-error") || parts.find("max-ulp") || parts.find("degree");
  const std::string text =
      is_request ? generate(request_in(parts, context), context.device, context.progress).header
                 : read_header(parts, context.folder);
  return header_callee(spelling, text, parts);
}

}  // namespace polytrig::apps::calls
