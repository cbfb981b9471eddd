#include "apps/calls/meaning.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <vector>

#include "kernels/families/family.hpp"
#include "remez/expression/formula.hpp"

namespace polytrig::apps::calls {
namespace {

using remez::Op;

/// The canonical form of a node, given those of its operands.
std::string spelled_out(const remez::Node& node, std::string left, std::string right) {
  const bool commutes = node.op == Op::add || node.op == Op::multiply;
  if (commutes && right < left) std::swap(left, right);
  const auto infix = [&](char sign) { return fmt::format("({}{}{})", left, sign, right); };
  switch (node.op) {
    case Op::x:
      return "x";
    case Op::number:
      return fmt::format("{}", std::strtod(node.literal.c_str(), nullptr));
    case Op::pi:
      return "pi";
    case Op::negate:
      return fmt::format("(-{})", left);
    case Op::call:
      return fmt::format("{}({})", node.function->name, left);
    case Op::add:
      return left == "0" ? right : infix('+');
    case Op::subtract:
      return right == "0" ? left : infix('-');
    case Op::multiply:
      return left == "1" ? right : infix('*');
    case Op::divide:
      return right == "1" ? left : infix('/');
    case Op::power:
      return right == "1" ? left : infix('^');
    default:
      return fmt::format("{}({},{})", node.op == Op::min ? "min" : "max", left, right);
  }
}

/// The library's own name for a function that can also be written with others.
std::string by_library_name(const std::string& meaning) {
  static const std::map<std::string, std::string> names = {
      {"(exp(1)^x)", "exp(x)"},   {"(2^x)", "exp2(x)"},           {"(10^x)", "exp10(x)"},
      {"(exp(x)-1)", "expm1(x)"}, {"(log(x)/log(2))", "log2(x)"}, {"(log(x)/log(10))", "log10(x)"},
      {"log((1+x))", "log1p(x)"}, {"(x^0.5)", "sqrt(x)"},         {"(x^(1/2))", "sqrt(x)"},
      {"(x^(1/3))", "cbrt(x)"},   {"(sin(x)/cos(x))", "tan(x)"},  {"(sinh(x)/cosh(x))", "tanh(x)"},
      {"(1-erf(x))", "erfc(x)"}};
  const auto found = names.find(meaning);
  return found == names.end() ? meaning : found->second;
}

}  // namespace

std::string meaning_of(const std::string& function) {
  const std::vector<std::string>& formulas = kernels::family_of({function}).formulas;
  if (formulas.size() > 1 || kernels::takes_pair({function})) return function;
  remez::Formula formula;
  const int root = remez::parse(formulas.empty() ? function : formulas[0], formula);
  std::vector<std::string> meanings;
  const auto of_operand = [&](int index) { return index < 0 ? std::string() : meanings[index]; };
  for (const remez::Node& node : formula.nodes) {
    meanings.push_back(
        by_library_name(spelled_out(node, of_operand(node.left), of_operand(node.right))));
  }
  return meanings[root];
}

}  // namespace polytrig::apps::calls
