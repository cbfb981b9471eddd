#include "kernels/families/function.hpp"

#include <fmt/format.h>

#include <set>

#include "kernels/families/family.hpp"
#include "kernels/program/emit.hpp"

namespace polytrig::kernels {
namespace {

std::string choice_for_each_lane(const Function& function, std::string_view fast,
                                 std::string_view fallback) {
  const std::string check = fmt::format("  const __half2 beyond = polytrig_beyondh(x, {});\n",
                                        literal(function.fast_limit, Type::f16x2));
  if (result_count(function.subject) == 1) {
    return check + fmt::format(
                       "  const __half2 y = {}(x);\n"
                       "  if (polytrig_bitsh(beyond) == 0u) return y;\n"
                       "  return polytrig_select_by_bit0h(y, {}(x), beyond);\n",
                       fast, fallback);
  }
  return check + fmt::format(
                     "  {}(x, sine, cosine);\n"
                     "  if (polytrig_bitsh(beyond) == 0u) return;\n"
                     "  __half2 s, c;\n"
                     "  {}(x, &s, &c);\n"
                     "  *sine = polytrig_select_by_bit0h(*sine, s, beyond);\n"
                     "  *cosine = polytrig_select_by_bit0h(*cosine, c, beyond);\n",
                     fast, fallback);
}

std::string choice_by_size(const Function& function, std::string_view fast,
                           std::string_view fallback) {
  const Type type = function.subject.type;
  if (type == Type::f16x2) return choice_for_each_lane(function, fast, fallback);
  const bool pair = result_count(function.subject) == 2;
  return fmt::format(
      "  if (polytrig_below{0}(x, {1})) {{\n    {2}{3}({5});\n  }} else {{\n    {2}{4}({5});\n  "
      "}}\n",
      type_suffix(type), literal(function.fast_limit, type), pair ? "" : "return ", fast, fallback,
      pair ? "x, sine, cosine" : "x");
}

}  // namespace

FunctionSpec fast_domain(FunctionSpec spec, double fast_limit) {
  if (std::isinf(fast_limit)) return spec;
  const double last = value_at(
      ordinal_of(std::min(fast_limit, largest_finite(spec.type)), spec.type) - 1, spec.type);
  spec.lo = std::max(spec.lo, -last);
  spec.hi = std::min(spec.hi, last);
  return spec;
}

bool needs_cuda(const Function& function) {
  return function.subject.type == Type::f16x2 || (function.fast && needs_cuda(*function.fast));
}

Cost cost_of(const Function& function) {
  Cost cost = cost_of(function.fast ? *function.fast : function.fallback.value());
  if (!function.fast) {
    cost.issue_slots += function.fallback.value().prologue.issue_slots;
  } else if (function.fallback) {
    cost.issue_slots += function.subject.type == Type::f16x2 ? 4 : 2;  // A comparison and a branch.
  }
  return cost;
}

std::string definition_source(const Function& function, std::string_view name) {
  const FunctionSpec& spec = function.subject;
  std::set<Type> types = {spec.type};
  if (function.fast) types.insert(function.fast->type);
  if (function.fallback) types.insert(function.fallback->type);
  std::string text = function_skeleton("common.h");
  for (const Type type : types) text += "\n" + prelude(type);
  for (const auto& program : {function.fast, function.fallback}) {
    const std::string helpers = program ? further_prelude(*program) : "";
    if (text.find(helpers) == std::string::npos) text += helpers;
  }

  const bool both = function.fast && function.fallback;
  const auto part = [&](std::string_view role) {
    return fmt::format("polytrig_{}_{}", role, name);
  };
  const std::string fast = both ? fast_path_name(name) : std::string(name);
  const std::string fallback = both ? part("fallback") : std::string(name);
  const bool cuda_only = needs_cuda(function);
  if (function.fast) text += source_for_callers(*function.fast, fast, part("wide"), cuda_only);
  if (function.fallback) {
    text += source_for_callers(*function.fallback, fallback, part("reduced"), cuda_only);
  }
  if (!both) return text;
  const std::string parameter =
      fmt::format("{} {}", type_name(spec.type), family_of(spec).arguments[0]);
  return fmt::format("{}\n{} {{\n{}}}\n", text,
                     signature(name, parameter, spec.type, result_count(spec), cuda_only),
                     choice_by_size(function, fast, fallback));
}

}  // namespace polytrig::kernels
