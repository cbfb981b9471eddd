// Recursive descent over this grammar, in which -x^2 is -(x^2) and 2^-3^2 is 2^(-(3^2)):
//
//   sum     = product {("+" | "-") product}
//   product = factor {("*" | "/") factor}
//   factor  = ("+" | "-") factor | atom ["^" factor]
//   atom    = number | name | name "(" sum {"," sum} ")" | "(" sum ")"
#include <fmt/format.h>

#include "polytrig/error.hpp"
#include "remez/expression/formula.hpp"
#include "remez/expression/tokens.hpp"

namespace polytrig::remez {
namespace {

class Parser {
 public:
  Parser(std::string_view text, Formula& formula, bool allow_x)
      : text_(text), tokens_(tokenize(text)), formula_(formula), allow_x_(allow_x) {}

  int whole() {
    const int node = sum();
    if (next().kind != Token::Kind::end) refuse_after_operand("an operator");
    return node;
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[position_]; }

  [[noreturn]] void refuse(const Token& token, std::string_view reason) const {
    refuse_syntax(text_, token.offset, reason);
  }

  [[noreturn]] void refuse_after_operand(std::string_view expected) const {
    const bool operand = next().kind == Token::Kind::name || next().kind == Token::Kind::number;
    if (operand || next().text == "(") refuse(next(), "expected an operator such as '*'");
    refuse(next(), next().text == ")" && depth_ == 0 ? "unmatched ')'"
                                                     : fmt::format("expected {}", expected));
  }

  bool accept(std::string_view sign) {
    if (next().text != sign) return false;
    ++position_;
    return true;
  }

  void expect_after_operand(std::string_view sign) {
    if (!accept(sign)) refuse_after_operand(fmt::format("'{}'", sign));
  }

  int sum() {
    int node = product();
    for (bool plus = false; (plus = accept("+")) || accept("-");) {
      node = formula_.append(plus ? Op::add : Op::subtract, node, product());
    }
    return node;
  }

  int product() {
    int node = factor();
    for (bool times = false; (times = accept("*")) || accept("/");) {
      node = formula_.append(times ? Op::multiply : Op::divide, node, factor());
    }
    return node;
  }

  int factor() {
    if (++depth_ > kMaxNesting) {
      refuse(next(), fmt::format("the expression is nested more than {} deep", kMaxNesting));
    }
    int node = 0;
    if (accept("-")) {
      node = formula_.append(Op::negate, factor());
    } else if (accept("+")) {
      node = factor();
    } else {
      node = atom();
      if (accept("^")) node = formula_.append(Op::power, node, factor());
    }
    --depth_;
    return node;
  }

  int atom() {
    if (accept("(")) {
      const int node = sum();
      expect_after_operand(")");
      return node;
    }
    const Token& token = next();
    if (token.kind != Token::Kind::number && token.kind != Token::Kind::name) {
      refuse(token, "expected a number, a name or '('");
    }
    ++position_;
    if (token.kind == Token::Kind::number) return formula_.append_number(token.text);
    if (token.text == "pi") return formula_.append(Op::pi);
    if (token.text == "e") return apply(find_function("exp"), formula_.append_number("1"));
    if (token.text != "x") return call(token);
    if (!allow_x_) refuse(token, "expected a constant but found x");
    return formula_.append(Op::x);
  }

  int apply(const Function* function, int argument) {
    return formula_.append({.op = Op::call, .left = argument, .function = function});
  }

  int call(const Token& name) {
    const Function* function = find_function(name.text);
    if (function == nullptr && name.text != "min" && name.text != "max" && name.text != "pow") {
      refuse(name, next().text == "("
                       ? fmt::format("unknown function '{}'", name.text)
                       : fmt::format("unknown name '{}' (the variable is x)", name.text));
    }
    if (!accept("(")) refuse(next(), fmt::format("expected '(' after '{}'", name.text));
    int node = sum();
    if (function != nullptr) {
      node = apply(function, node);
    } else {
      const Op op = name.text == "pow" ? Op::power : name.text == "min" ? Op::min : Op::max;
      expect_after_operand(",");
      do {
        node = formula_.append(op, node, sum());
      } while (op != Op::power && accept(","));
    }
    expect_after_operand(")");
    return node;
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  Formula& formula_;
  bool allow_x_;
  std::size_t position_ = 0;
  int depth_ = 0;
};

int parse_within_limits(std::string_view text, Formula& formula, bool allow_x) {
  if (text.size() > kMaxExpressionBytes) {
    throw InputError(fmt::format(
        "the expression is too long: {} bytes, where the limits are {} bytes, nested {} deep",
        text.size(), kMaxExpressionBytes, kMaxNesting));
  }
  return Parser(text, formula, allow_x).whole();
}

}  // namespace

int parse(std::string_view text, Formula& formula) {
  return parse_within_limits(text, formula, true);
}

int parse_constant(std::string_view text, Formula& formula) {
  return parse_within_limits(text, formula, false);
}

}  // namespace polytrig::remez
