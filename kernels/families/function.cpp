#include "kernels/families/function.hpp"

#include <fmt/format.h>

#include <set>

#include "kernels/families/fallback.hpp"
#include "kernels/program/emit.hpp"

namespace polytrig::kernels {
namespace {

/// In a function of floats, doubles count for the time that they take on an H100. Most other cards
/// are far slower at them.
constexpr int kSlotsOfDouble = 2;
constexpr int kSlotsOfConversion = 8;

/// A definition of `name` as a function of x, with the subject's type and results.
std::string with_body(const Function& function, std::string_view name, std::string_view body) {
  const FunctionSpec& spec = function.subject;
  return fmt::format("\n{} {{\n{}}}\n",
                     signature(name, fmt::format("{} x", type_name(spec.type)), spec.type,
                               result_count(spec), needs_cuda(function)),
                     body);
}

std::string call_on_each_lane(const FunctionSpec& spec, std::string_view callee) {
  if (result_count(spec) == 1) {
    return fmt::format(
        "  return __floats2half2_rn({0}(__low2float(x)),\n"
        "                           {0}(__high2float(x)));\n",
        callee);
  }
  return fmt::format(
      "  float s[2], c[2];\n"
      "  {0}(__low2float(x), &s[0], &c[0]);\n"
      "  {0}(__high2float(x), &s[1], &c[1]);\n"
      "  *sine = __floats2half2_rn(s[0], s[1]);\n"
      "  *cosine = __floats2half2_rn(c[0], c[1]);\n",
      callee);
}

/// Statements that deliver the results of a function of doubles.
std::string call_in_double(const FunctionSpec& spec, std::string_view callee,
                           std::string_view arguments) {
  const std::string_view cast = spec.type == Type::f32 ? "(float)" : "";
  if (result_count(spec) == 1) {
    return fmt::format("  return {}{}({});\n", cast, callee, arguments);
  }
  return fmt::format("  double s, c;\n  {1}({2}, &s, &c);\n  *sine = {0}s;\n  *cosine = {0}c;\n",
                     cast, callee, arguments);
}

/// Defines `name` through `program`, which has a wider type or other arguments.
std::string adapted(const Function& function, const Program& program, const FallbackCall& call,
                    std::string_view name, std::string_view inner) {
  const std::string body =
      function.subject.type == Type::f16x2
          ? call_on_each_lane(function.subject, inner)
          : call.statements + call_in_double(function.subject, inner, call.arguments);
  return call.definitions + "\n" + function_source(program, inner) +
         with_body(function, name, body);
}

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

bool needs_cuda(const Function& function) {
  return function.subject.type == Type::f16x2 || (function.fast && needs_cuda(*function.fast));
}

Cost cost_of(const Function& function) {
  const FunctionSpec& spec = function.subject;
  const Program& program = function.fast ? *function.fast : function.fallback.value();
  Cost cost = cost_of(program);
  if (program.type != spec.type && spec.type == Type::f16x2) {
    cost = {2 * (cost.issue_slots + 1) + result_count(spec), 2 * cost.sfu_operations};
  } else if (program.type != spec.type) {
    cost.issue_slots =
        kSlotsOfDouble * cost.issue_slots + kSlotsOfConversion * (1 + result_count(spec));
  }
  if (!function.fast) {
    cost.issue_slots += fallback_call(spec).issue_slots;
  } else if (function.fallback) {
    cost.issue_slots += spec.type == Type::f16x2 ? 4 : 2;  // A comparison and a branch.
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

  const bool both = function.fast && function.fallback;
  const auto part = [&](std::string_view role) {
    return fmt::format("polytrig_{}_{}", role, name);
  };
  const std::string fast = both ? part("fast") : std::string(name);
  const std::string fallback = both ? part("fallback") : std::string(name);
  if (function.fast && function.fast->type == spec.type) {
    text += "\n" + function_source(*function.fast, fast);
  } else if (function.fast) {
    text += adapted(function, *function.fast, {.arguments = "(double)x"}, fast, part("wide"));
  }
  if (function.fallback) {
    const FallbackCall call = spec.type == Type::f16x2 ? FallbackCall{} : fallback_call(spec);
    text += adapted(function, *function.fallback, call, fallback, part("reduced"));
  }
  return both ? text + with_body(function, name, choice_by_size(function, fast, fallback)) : text;
}

}  // namespace polytrig::kernels
