#include "apps/calls/callee.hpp"

#include <fmt/format.h>

#include "apps/calls/library.hpp"
#include "kernels/families/family.hpp"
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

/// "HEAD,KEY=VALUE,...". The head may be a path or an expression, with commas of its own. So may
/// the value of `exact`, which for atan2 is a pair.
GenerateRequest parse_request(const std::string& text) {
  const std::size_t equals = text.find('=', text.find(','));
  const std::size_t comma = equals == std::string::npos ? equals : text.rfind(',', equals);
  GenerateRequest request{.function = std::string(trim(text.substr(0, comma)))};
  if (comma == std::string::npos) return request;
  Options options = kernels::generate_options(request);
  std::vector<std::string> items;
  for (const std::string& part : split(text.substr(comma + 1), ',')) {
    const bool continues = !items.empty() && part.find('=') == std::string::npos &&
                           trim(split(items.back(), '=')[0]) == "exact";
    (continues ? items.back() += ',' : items.emplace_back()) += part;
  }
  for (const std::string& item : items) {
    const std::vector<std::string> sides = split(item, '=');
    if (sides.size() != 2) {
      throw InputError(fmt::format("'{}' in '{}' is not of the form KEY=VALUE", item, text));
    }
    set_option(options, sides[0], sides[1]);
  }
  return request;
}

/// The error that the header promises: its budget, or else the worst error that an exhaustive check
/// found.
ErrorBudget promise_of(const Contract& contract) {
  if (std::isfinite(contract.budget.limit) || !contract.findings.exhaustive) return contract.budget;
  return {ErrorMetric::absolute, contract.findings.absolute.error};
}

Callee header_callee(const std::string& label, const std::string& text,
                     const GenerateRequest& request) {
  const Contract contract = read_contract(text, request.name);
  const kernels::FunctionText function = kernels::function_text(text, contract);
  const std::string mixer = contract.name + "_mixed";
  if (request.mix && text.find(mixer) == std::string::npos) {
    throw InputError(fmt::format("{} was generated without --mix", request.function));
  }
  return {.label = label,
          .subject = contract.subject,
          .definitions = function.text,
          .call = request.mix ? call_statement(contract.subject, mixer, "x, slot")
                              : call_statement(contract.subject, contract.name),
          .cuda_only = function.cuda_only || request.mix,
          .promise = promise_of(contract)};
}

std::string read_header(const GenerateRequest& request, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / request.function;
  std::error_code unreadable;
  if (!path.has_extension() && !exists(path, unreadable)) {
    std::vector<std::string> names;
    for (const Callee& callee : library()) names.push_back(callee.label);
    throw InputError(fmt::format(
        "'{}' is not a file, a request with a budget or a degree, or a library function; the "
        "nearest of those is '{}'",
        request.function, nearest_word(request.function, names)));
  }
  const GenerateRequest plain{
      .function = request.function, .mix = request.mix, .name = request.name};
  if (kernels::command_of(request) != kernels::command_of(plain)) {
    throw InputError("a header is timed as it is, and takes no settings but name and mix");
  }
  return read_file(path, kMaxHeaderBytes);
}

}  // namespace

std::string call_statement(const FunctionSpec& spec, std::string_view function,
                           std::string_view arguments) {
  if (kernels::takes_pair(spec)) return fmt::format("y[0] = ::{}({}, other)", function, arguments);
  return kernels::result_count(spec) == 2 ? fmt::format("::{}({}, y, y + 1)", function, arguments)
                                          : fmt::format("y[0] = ::{}({})", function, arguments);
}

Callee load_callee(const std::string& spelling, const CalleeContext& context) {
  for (const Callee& callee : library()) {
    if (callee.label == lower_case(trim(spelling))) return callee;
  }
  const GenerateRequest request = parse_request(spelling);
  return kernels::budget_count(request) > 0
             ? generate_callee(spelling, request, context)
             : header_callee(spelling, read_header(request, context.folder), request);
}

Callee generate_callee(const std::string& label, GenerateRequest request,
                       const CalleeContext& context) {
  if (!request.range) request.range = context.range;
  return header_callee(label, generate(request, context.device, context.progress).header, request);
}

}  // namespace polytrig::apps::calls
