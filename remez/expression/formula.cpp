#include "remez/expression/formula.hpp"

#include <algorithm>
#include <utility>

namespace polytrig::remez {
namespace {

bool is_whole_literal(const Node& node) {
  return node.op == Op::number && node.literal.find_first_not_of("0123456789") == std::string::npos;
}

Parity parity_of_node(const Formula& formula, const Node& node, Parity left, Parity right) {
  if (!node.varies) return Parity::even;
  if (node.op == Op::x) return Parity::odd;
  if (left == Parity::none || right == Parity::none) return Parity::none;
  if (left == Parity::even && right == Parity::even) return Parity::even;
  switch (node.op) {
    case Op::negate:
      return left;
    case Op::call:
      return node.function->parity;
    case Op::add:
    case Op::subtract:
      return left == right ? left : Parity::none;
    case Op::multiply:
    case Op::divide:
      return left == right ? Parity::even : Parity::odd;
    case Op::power: {
      const Node& exponent = formula.nodes[node.right];
      if (!is_whole_literal(exponent)) return Parity::none;
      return parity_of_power(exponent.literal.back() - '0');
    }
    default:
      return Parity::none;
  }
}

bool keeps_polynomials(const Formula& formula, const Node& node) {
  if (!node.varies) return true;
  if (node.op == Op::divide) return !formula.nodes[node.right].varies;
  if (node.op == Op::power) return is_whole_literal(formula.nodes[node.right]);
  return node.op != Op::call && node.op != Op::min && node.op != Op::max;
}

}  // namespace

int Formula::append(Node node) {
  node.varies = node.op == Op::x || (node.left >= 0 && nodes[node.left].varies) ||
                (node.right >= 0 && nodes[node.right].varies);
  nodes.push_back(std::move(node));
  return static_cast<int>(nodes.size()) - 1;
}

int Formula::append_number(std::string literal) {
  return append({.op = Op::number, .literal = std::move(literal)});
}

int substitute(std::string_view definition, int argument, Formula& formula) {
  Formula body;
  const int result = parse(definition, body);
  std::vector<int> places;
  for (Node node : body.nodes) {
    if (node.left >= 0) node.left = places[node.left];
    if (node.right >= 0) node.right = places[node.right];
    places.push_back(node.op == Op::x ? argument : formula.append(std::move(node)));
  }
  return places[result];
}

Parity parity_of(const Formula& formula, int node) {
  std::vector<Parity> parities;
  const auto of_operand = [&](int index) { return index < 0 ? Parity::even : parities[index]; };
  for (const Node& each : formula.nodes) {
    parities.push_back(
        parity_of_node(formula, each, of_operand(each.left), of_operand(each.right)));
  }
  return parities[node];
}

int formal_degree(const Formula& formula, int limit) {
  std::vector<int> degrees;
  for (const Node& node : formula.nodes) {
    const int left = node.left < 0 ? 0 : degrees[node.left];
    const int right = node.right < 0 ? 0 : degrees[node.right];
    int degree = node.op == Op::x ? 1 : std::max(left, right);
    if (node.op == Op::multiply || node.op == Op::divide) degree = left + right;
    if (node.op == Op::power && formula.nodes[node.right].literal.size() == 1) {
      degree = left * (formula.nodes[node.right].literal[0] - '0');
    }
    degrees.push_back(std::min(degree, limit));
  }
  return std::ranges::max(degrees);
}

bool is_polynomial(const Formula& formula, int node) {
  std::vector<bool> polynomial;
  const auto of_operand = [&](int index) { return index < 0 || polynomial[index]; };
  for (const Node& each : formula.nodes) {
    polynomial.push_back(keeps_polynomials(formula, each) && of_operand(each.left) &&
                         of_operand(each.right));
  }
  return polynomial[node];
}

}  // namespace polytrig::remez
