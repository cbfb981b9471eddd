#include "apps/calls/library.hpp"

#include <fmt/format.h>

namespace polytrig::apps::calls {
namespace {

using kernels::Subject;
using kernels::Type;
using kernels::Unit;

std::vector<Callee> list_library() {
  std::vector<Callee> callees;
  const auto add = [&](const std::string& name, const Subject& subject, const char* arguments) {
    const bool in_c =
        !name.starts_with("__") && subject.unit == Unit::radians && subject.type != Type::f16x2;
    callees.push_back({.label = name,
                       .subject = subject,
                       .call = call_statement(subject, name, arguments),
                       .cuda_only = !in_c});
  };
  const auto add_pair = [&](const std::string& name, const Subject& subject,
                            const char* arguments) {
    add(name, subject, arguments);
    add("__" + name, subject, arguments);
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
  add_pair("powf", {.function = fmt::format("x^{}", kSecondArgument), .lo = 0}, "x, c");
  const Subject quotient{fmt::format("{}/x", kSecondArgument)};
  callees.push_back({.label = "divide", .subject = quotient, .call = "y[0] = c / x"});
  add("__fdividef", quotient, "c, x");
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
  std::vector<Callee> rivals;
  for (const Callee& other : library()) {
    if (other.subject.function == callee.subject.function &&
        (other.subject.type == Type::f64) == (callee.subject.type == Type::f64)) {
      rivals.push_back(other);
    }
  }
  return rivals;
}

}  // namespace polytrig::apps::calls
