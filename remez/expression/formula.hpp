// Expressions as straight-line programs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "remez/expression/functions.hpp"

namespace polytrig::remez {

enum class Op { x, number, pi, negate, call, add, subtract, multiply, divide, power, min, max };

struct Node {
  Op op = Op::x;
  int left = -1, right = -1;           ///< Earlier nodes, or -1.
  const Function* function = nullptr;  ///< For Op::call.
  std::string literal;                 ///< For Op::number: decimal, or hexadecimal after 0x.
  bool varies = false;                 ///< Whether it depends on x.
};

/// Several expressions may share one formula; each is identified by the index of its last node.
struct Formula {
  std::vector<Node> nodes;

  int append(Node node);
  int append(Op op, int left = -1, int right = -1) { return append({op, left, right}); }
  int append_number(std::string literal);
};

/// Limits that keep the parser's stack and the time of one evaluation small.
constexpr int kMaxNesting = 200;
constexpr std::size_t kMaxExpressionBytes = 10'000;

/// Appends an expression and returns its node. Throws InputError, pointing at the column.
int parse(std::string_view text, Formula& formula);

/// The same for an expression that must not depend on x.
int parse_constant(std::string_view text, Formula& formula);

/// Appends `definition`, an expression in which x stands for the node `argument`.
int substitute(std::string_view definition, int argument, Formula& formula);

/// The symmetry about 0 that follows from the form of the expression.
Parity parity_of(const Formula& formula, int node);

/// The highest degree of a polynomial inside the formula, capped at `limit`. It counts products,
/// quotients and powers of one digit; any other operation has the degree of its argument.
int formal_degree(const Formula& formula, int limit);

/// Whether the expression is written as a polynomial. No identities are applied.
bool is_polynomial(const Formula& formula, int node);

}  // namespace polytrig::remez
