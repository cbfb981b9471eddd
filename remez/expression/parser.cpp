// Recursive descent over this grammar, in which -x^2 is -(x^2) and 2^-3^2 is 2^(-(3^2)):
//
//   sum     = product {("+" | "-") product}
//   product = factor {("*" | "/") factor}
//   factor  = ("+" | "-") factor | atom ["^" factor]
//   atom    = number | name | name "(" sum {"," sum} ")" | "(" sum ")"
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "polytrig/error.hpp"
#include "remez/expression/formula.hpp"
#include "remez/expression/tokens.hpp"

namespace polytrig::remez {
namespace {

using Definition = std::pair<std::string_view, std::string_view>;

/// Those of C's math.h, of std::numbers and of CUDA's math_constants.h stand for the exact values.
constexpr auto kNamedConstants = std::to_array<Definition>({
    {"e", "exp(1)"},         {"m_e", "e"},
    {"m_pi", "pi"},          {"m_pi_2", "pi/2"},
    {"m_pi_4", "pi/4"},      {"m_1_pi", "1/pi"},
    {"m_2_pi", "2/pi"},      {"m_2_sqrtpi", "2/sqrt(pi)"},
    {"m_sqrt2", "sqrt(2)"},  {"m_sqrt1_2", "sqrt(1/2)"},
    {"m_ln2", "log(2)"},     {"m_ln10", "log(10)"},
    {"m_log2e", "1/log(2)"}, {"m_log10e", "1/log(10)"},
    {"inv_pi", "1/pi"},      {"inv_sqrtpi", "1/sqrt(pi)"},
    {"sqrt2", "sqrt(2)"},    {"sqrt3", "sqrt(3)"},
    {"ln2", "log(2)"},       {"ln10", "log(10)"},
    {"log2e", "1/log(2)"},   {"log10e", "1/log(10)"},
    {"cudart_pi", "pi"},     {"cudart_pi_f", "pi"},
});

constexpr auto kDefinedFunctions = std::to_array<Definition>({{"rsqrt", "1/sqrt(x)"},
                                                              {"sinpi", "sin(pi*x)"},
                                                              {"cospi", "cos(pi*x)"},
                                                              {"float", "x"},
                                                              {"double", "x"}});

constexpr auto kFunctionsOfSeveral =
    std::to_array<std::string_view>({"pow", "min", "max", "fmin", "fmax", "fma", "hypot"});

std::optional<std::string_view> defined_in(std::span<const Definition> table,
                                           std::string_view name) {
  const auto found = std::ranges::find(table, name, &Definition::first);
  return found != table.end() ? std::optional(found->second) : std::nullopt;
}

bool is_callable(std::string_view name) {
  return find_function(name) != nullptr || defined_in(kDefinedFunctions, name) ||
         std::ranges::count(kFunctionsOfSeveral, name) != 0;
}

/// C's sinf and sinl, and CUDA's __sinf, all mean sin.
std::string_view without_c_affixes(std::string_view name) {
  if (name.starts_with("__")) name.remove_prefix(2);
  if (!is_callable(name) && (name.ends_with('f') || name.ends_with('l'))) name.remove_suffix(1);
  return name;
}

/// glibc's M_PIf and M_PIl both mean M_PI.
std::optional<std::string_view> named_constant(std::string_view name) {
  if (name.starts_with("m_") && (name.ends_with('f') || name.ends_with('l'))) name.remove_suffix(1);
  return defined_in(kNamedConstants, name);
}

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
    if (const auto value = named_constant(token.text)) return parse(*value, formula_);
    if (token.text != "x") return call(token);
    if (!allow_x_) refuse(token, "expected a constant but found x");
    return formula_.append(Op::x);
  }

  int call(const Token& token) {
    const std::string_view name = without_c_affixes(token.text);
    if (!is_callable(name)) {
      refuse(token, next().text == "("
                        ? fmt::format("unknown function '{}'", token.text)
                        : fmt::format("unknown name '{}' (the variable is x)", token.text));
    }
    if (!accept("(")) refuse(next(), fmt::format("expected '(' after '{}'", token.text));
    const int node = applied(name, sum());
    expect_after_operand(")");
    return node;
  }

  /// Reads the arguments after the first, if the function has more.
  int applied(std::string_view name, int first) {
    if (const Function* function = find_function(name)) {
      return formula_.append({.op = Op::call, .left = first, .function = function});
    }
    if (const auto definition = defined_in(kDefinedFunctions, name)) {
      return substitute(*definition, first, formula_);
    }
    const auto argument = [this] {
      expect_after_operand(",");
      return sum();
    };
    if (name == "pow") return formula_.append(Op::power, first, argument());
    if (name == "fma") {
      const int product = formula_.append(Op::multiply, first, argument());
      return formula_.append(Op::add, product, argument());
    }
    if (name == "hypot") {
      const int square = substitute("x^2", first, formula_);
      const int both = formula_.append(Op::add, square, substitute("x^2", argument(), formula_));
      return substitute("sqrt(x)", both, formula_);
    }
    int node = first;
    do {
      node = formula_.append(name.ends_with("min") ? Op::min : Op::max, node, argument());
    } while (next().text == ",");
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
