#include "kernels/program/emit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "kernels/embedded.hpp"
#include "support/embedded.hpp"

namespace polytrig::kernels {
namespace {

/// A skeleton for f32 or f64, with its blanks filled in.
std::string typed_skeleton(std::string_view name, Type type) {
  const bool single = type == Type::f32;
  const std::map<std::string, std::string_view> words = {
      {"@GUARD@", single ? "F32" : "F64"},
      {"@real@", type_name(type)},
      {"@f@", type_suffix(type)},
      {"@d@", single ? "f" : "d"},
      {"@word@", single ? "unsigned" : "unsigned long long"},
      {"@signed@", single ? "int" : "long long"},
      {"@int@", single ? "int" : "longlong"},
      {"@magnitude@", single ? "0x7fffffffu" : "0x7fffffffffffffffull"},
      {"@fraction@", single ? "23" : "52"},
      {"@bias@", single ? "127" : "1023"},
      {"@sign@", single ? "31" : "63"}};
  std::string text = function_skeleton(name);
  for (const auto& [blank, word] : words) {
    for (std::size_t at = text.find(blank); at != std::string::npos; at = text.find(blank, at)) {
      text.replace(at, blank.size(), word);
    }
  }
  return text;
}

/// A variable for each step: its name, numbered where steps share it.
std::vector<std::string> variable_names(const Program& program) {
  std::map<std::string_view, int> numbered;
  std::vector<std::string> names;
  for (const Step& step : program.steps) {
    const bool shared = std::ranges::count(program.steps, step.name, &Step::name) > 1;
    names.push_back(shared ? fmt::format("{}{}", step.name, ++numbered[step.name])
                           : std::string(step.name));
  }
  return names;
}

std::string operand_text(const Operand& value, const std::vector<std::string>& names, Type type) {
  if (is_constant(value)) return literal(value.constant, type);
  const bool half = type == Type::f16x2;
  std::string text = names[value.step];
  if (value.magnitude) {
    text = half ? fmt::format("__habs2({})", text)
                : fmt::format("fabs{}({})", type_suffix(type), text);
  }
  if (value.negated) {
    text = half ? fmt::format("__hneg2({})", text)
                : fmt::format("polytrig_neg{}({})", type_suffix(type), text);
  }
  return text;
}

bool reads_step(const Program& program, int step) {
  const auto reads = [&](const auto& values) {
    return std::ranges::count(values, step, &Operand::step) > 0;
  };
  return reads(program.results) || std::ranges::any_of(program.steps, reads, &Step::operands);
}

std::string call_on_each_lane(const Program& program, std::string_view callee) {
  if (program.results.size() == 1) {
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
std::string call_in_double(const Program& program, std::string_view callee) {
  const std::string& arguments = program.prologue.arguments;
  const std::string_view cast = program.caller_type == Type::f32 ? "(float)" : "";
  if (program.results.size() == 1) {
    return fmt::format("  return {}{}({});\n", cast, callee, arguments);
  }
  return fmt::format("  double s, c;\n  {1}({2}, &s, &c);\n  *sine = {0}s;\n  *cosine = {0}c;\n",
                     cast, callee, arguments);
}

}  // namespace

std::string_view type_name(Type type) {
  if (type == Type::f16x2) return "__half2";
  return type == Type::f32 ? "float" : "double";
}

std::string_view type_suffix(Type type) {
  if (type == Type::f16x2) return "h";
  return type == Type::f32 ? "f" : "";
}

std::string callee_name(Operation operation, Type type, Rounding rounding) {
  constexpr std::array kRoundings = {"rn", "rz", "ru", "rd"};
  const std::string_view suffix = type_suffix(type);
  if (operation == Operation::directed_fma) {
    return fmt::format("__fma{}_{}", suffix, kRoundings.at(static_cast<int>(rounding)));
  }
  if (type == Type::f16x2) {
    if (operation == Operation::add) return "__hadd2_rn";
    if (operation == Operation::mul) return "__hmul2";
    if (operation == Operation::fma) return "__hfma2";
  }
  const std::string_view name = traits(operation).name;
  return name.starts_with("__") ? std::string(name) : fmt::format("polytrig_{}{}", name, suffix);
}

std::string literal(double value, Type type) {
  if (type == Type::f16x2) return fmt::format("__float2half2_rn({})", literal(value, Type::f32));
  if (!std::isfinite(value)) {
    const bool single = type == Type::f32;
    const unsigned word = (single ? 0x7f800000U : 0x7ff00000U) | (value < 0 ? 1U << 31 : 0) |
                          (std::isnan(value) ? 0x7ff80000U : 0);
    return fmt::format(fmt::runtime(single ? "polytrig_from_bitsf({:#x}u)"
                                           : "polytrig_from_bits({:#x}00000000ull)"),
                       word);
  }
  if (type == Type::f64 && round_to(value, Type::f32) != value) {
    return fmt::format("POLYTRIG_DOUBLE({})", hex_text(value));
  }
  const std::string digits = value == 0 ? fmt::format("{:.1f}", value) : hex_text(value);
  return fmt::format("{}{}", digits, type_suffix(type));
}

const std::string& function_skeleton(std::string_view name) {
  return embedded_files().at(fmt::format("kernels/program/skeletons/{}", name));
}

std::string prelude(Type type) {
  if (type == Type::f16x2) return function_skeleton("f16x2.h");
  return (type == Type::f64 ? function_skeleton("double_constant.h") : "") +
         typed_skeleton("scalar.h.in", type);
}

std::string further_prelude(const Program& program) {
  const bool elementary = has_operation(program, Operation::less, Operation::normaliser);
  const bool sfu = has_operation(program, Operation::sfu_rcp, Operation::sfu_divide_finely);
  return (elementary ? "\n" + typed_skeleton("elementary.h.in", program.type) : "") +
         (sfu ? "\n" + function_skeleton("sfu.h") : "");
}

bool needs_cuda(const Program& program) {
  return program.type == Type::f16x2 || program.rounding != Rounding::rn ||
         cost_of(program).sfu_operations > 0;
}

std::string signature(std::string_view name, std::string_view parameters, Type type, int results,
                      bool cuda_only) {
  const std::string_view qualifier = cuda_only ? "POLYTRIG_DEVICE" : "POLYTRIG_INLINE";
  if (results == 1) {
    return fmt::format("{} {} {}({})", qualifier, type_name(type), name, parameters);
  }
  return fmt::format("{0} void {1}({2}, {3} *sine, {3} *cosine)", qualifier, name, parameters,
                     type_name(type));
}

std::string function_source(const Program& program, std::string_view name) {
  const std::vector<std::string> names = variable_names(program);
  const std::string_view type = type_name(program.type);
  const auto text_of = [&](const Operand& value) {
    return operand_text(value, names, program.type);
  };

  std::vector<std::string> parameters;
  std::string body;
  for (int i = 0; i < std::ssize(program.steps); ++i) {
    const Step& step = program.steps[i];
    if (step.operation == Operation::input) {
      parameters.push_back(fmt::format("{} {}", type, names[i]));
      if (!reads_step(program, i)) body += fmt::format("  (void){};\n", names[i]);
      continue;
    }
    std::vector<std::string> arguments(operand_count(step.operation));
    std::transform(step.operands.begin(), step.operands.begin() + std::ssize(arguments),
                   arguments.begin(), text_of);
    if (!step.comment.empty()) body += fmt::format("  // {}\n", step.comment);
    body += fmt::format("  const {} {} = {}({});\n", is_condition(step.operation) ? "int" : type,
                        names[i], callee_name(step.operation, program.type, program.rounding),
                        fmt::join(arguments, ", "));
  }
  const std::vector<Operand>& results = program.results;
  body += results.size() == 1 ? fmt::format("  return {};\n", text_of(results[0]))
                              : fmt::format("  *sine = {};\n  *cosine = {};\n", text_of(results[0]),
                                            text_of(results[1]));
  return fmt::format("{} {{\n{}}}\n",
                     signature(name, fmt::format("{}", fmt::join(parameters, ", ")), program.type,
                               static_cast<int>(results.size()), needs_cuda(program)),
                     body);
}

std::string source_for_callers(const Program& program, std::string_view name,
                               std::string_view inner_name, bool cuda_only) {
  if (!program.caller_type) return "\n" + function_source(program, name);
  const Type type = *program.caller_type;
  return fmt::format(
      "{}\n{}\n{} {{\n{}{}}}\n", program.prologue.definitions, function_source(program, inner_name),
      signature(name, fmt::format("{} x", type_name(type)), type,
                static_cast<int>(program.results.size()), cuda_only),
      program.prologue.statements,
      (type == Type::f16x2 ? call_on_each_lane : call_in_double)(program, inner_name));
}

}  // namespace polytrig::kernels
