#include "apps/calls/library.hpp"

#include <fmt/format.h>

#include "apps/calls/meaning.hpp"

namespace polytrig::apps::calls {
namespace {

/// A function of one argument that both libraries have for floats and for doubles.
struct PlainFunction {
  const char* name;
  double lo = -INFINITY, hi = INFINITY;
};

constexpr auto kPlainFunctions = std::to_array<PlainFunction>(
    {{"tan"},         {"exp"},          {"exp2"},      {"exp10"},   {"expm1"}, {"log", 0},
     {"log2", 0},     {"log10", 0},     {"log1p", -1}, {"sqrt", 0}, {"cbrt"},  {"asin", -1, 1},
     {"acos", -1, 1}, {"atan"},         {"sinh"},      {"cosh"},    {"tanh"},  {"asinh"},
     {"acosh", 1},    {"atanh", -1, 1}, {"erf"},       {"erfc"}});

std::vector<Callee> list_library() {
  std::vector<Callee> callees;
  const auto add = [&](const std::string& name, const FunctionSpec& spec, const char* arguments) {
    const bool in_c =
        !name.starts_with("__") && spec.unit == Unit::radians && spec.type != Type::f16x2;
    callees.push_back({.label = name,
                       .subject = spec,
                       .call = call_statement(spec, name, arguments),
                       .cuda_only = !in_c});
  };
  const auto add_pair = [&](const std::string& name, const FunctionSpec& spec,
                            const char* arguments) {
    add(name, spec, arguments);
    add("__" + name, spec, arguments);
  };
  for (const std::string function : {"sin", "cos", "sincos"}) {
    add_pair(function + "f", {function}, "x");
    add(function + "pif", {function, Unit::half_turns}, "x");
    if (function != "sincos") add("h2" + function, {function, Unit::radians, Type::f16x2}, "x");
    add(function, {function, Unit::radians, Type::f64}, "x");
    add(function + "pi", {function, Unit::half_turns, Type::f64}, "x");
  }
  add_pair("tanf", {"tan(x)"}, "x");
  add_pair("expf", {"exp(x)"}, "x");
  add_pair("logf", {.function = "log(x)", .lo = 0}, "x");
  add_pair("log2f", {.function = "log2(x)", .lo = 0}, "x");
  add("atan2f", {"atan2"}, "x");
  add("atan2", {"atan2", Unit::radians, Type::f64}, "x");
  add_pair("powf", {.function = fmt::format("x^{}", kSecondArgument), .lo = 0}, "x, c");
  const FunctionSpec quotient{fmt::format("{}/x", kSecondArgument)};
  callees.push_back({.label = "divide", .subject = quotient, .call = "y[0] = c / x"});
  add("__fdividef", quotient, "c, x");
  for (const auto& [name, lo, hi] : kPlainFunctions) {
    const std::string function = fmt::format("{}(x)", name);
    const std::string single = fmt::format("{}f", name);
    if (std::ranges::count(callees, single, &Callee::label) == 0) {
      add(single, {function, Unit::radians, Type::f32, lo, hi}, "x");
    }
    add(name, {function, Unit::radians, Type::f64, lo, hi}, "x");
  }
  // What the loops cost by themselves.
  callees.push_back({.label = "identity", .subject = {"x"}, .call = "y[0] = x"});
  return callees;
}

}  // namespace

const std::vector<Callee>& library() {
  static const std::vector<Callee> callees = list_library();
  return callees;
}

std::vector<Callee> rivals_of(const Callee& callee) {
  const std::string meaning = meaning_of(callee.subject.function);
  std::vector<Callee> rivals;
  for (const Callee& other : library()) {
    if (meaning_of(other.subject.function) == meaning &&
        (other.subject.type == Type::f64) == (callee.subject.type == Type::f64)) {
      rivals.push_back(other);
    }
  }
  return rivals;
}

}  // namespace polytrig::apps::calls
