#include "kernels/families/terms.hpp"

#include <fmt/format.h>

#include <map>
#include <numbers>

#include "kernels/families/family.hpp"

namespace polytrig::kernels {
namespace {

using remez::Op;

/// Higher whole powers go through a logarithm.
constexpr int kMaxMultipliedPower = 64;

const std::map<std::string_view, std::string_view>& derived_functions() {
  static const std::map<std::string_view, std::string_view> definitions = {
      {"cot", "1/tan(x)"},
      {"sec", "1/cos(x)"},
      {"csc", "1/sin(x)"},
      {"sinh", "0.5*exp(x)-0.5/exp(x)"},
      {"cosh", "0.5*exp(x)+0.5/exp(x)"},
      {"sech", "2*exp(-abs(x))/(1+exp(-abs(x))^2)"},
      {"sigmoid", "1/(1+exp(-x))"},
      {"asinh", "log(x+sqrt(x^2+1))"},
      {"acosh", "log(x+sqrt(x^2-1))"},
      {"atanh", "0.5*log((1+x)/(1-x))"},
      {"exp10", "10^x"},
      {"expm1", "exp(x)-1"},
      {"log10", "log2(x)/log2(10)"},
      {"log1p", "log(1+x)"},
      {"cbrt", "x*abs(x)^(-2/3)"},
      {"erfc", "1-erf(x)"}};
  return definitions;
}

bool cancels_if_written_out(std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames = {"sinh",  "asinh", "atanh",
                                                      "expm1", "log1p", "erfc"};
  return std::ranges::count(kNames, name) > 0;
}

/// What stands for each shape of term that cancels.
const std::map<std::string_view, std::string_view>& identities_without_cancellation() {
  static const std::map<std::string_view, std::string_view> identities = {
      {"1+tanh(x)", "2/(1+exp(-2*x))"}, {"1-tanh(x)", "2/(1+exp(2*x))"},
      {"1+erf(x)", "erfc(-x)"},         {"1-erf(x)", "erfc(x)"},
      {"exp(x)-1", "expm1(x)"},         {"1-exp(x)", "-expm1(x)"},
      {"exp2(x)-1", "expm1(log(2)*x)"}, {"1-exp2(x)", "-expm1(log(2)*x)"},
      {"log(1+x)", "log1p(x)"},         {"log(1-x)", "log1p(-x)"},
      {"log2(1+x)", "log1p(x)/log(2)"}, {"log2(1-x)", "log1p(-x)/log(2)"}};
  return identities;
}

double value_of_term(const Term& term, double left, double right) {
  switch (term.op) {
    case Op::negate:
      return -left;
    case Op::call:
      return term.function->in_double(left);
    case Op::add:
      return left + right;
    case Op::subtract:
      return left - right;
    case Op::multiply:
      return left * right;
    case Op::divide:
      return left / right;
    case Op::power:
      return std::pow(left, right);
    case Op::min:
      return std::min(left, right);
    case Op::max:
      return std::max(left, right);
    default:
      return term.value;
  }
}

class TermWriter {
 public:
  explicit TermWriter(Rewriting rewriting) : rewriting_(rewriting) {}

  /// The term of an expression in which x stands for the term `argument`.
  int write(std::string_view expression, int argument) {
    remez::Formula formula;
    const int root = remez::parse(expression, formula);
    std::vector<int> written;
    const auto of = [&](int node) { return node < 0 ? -1 : written[node]; };
    for (const remez::Node& node : formula.nodes) {
      written.push_back(node.op == Op::x    ? argument
                        : node.op == Op::pi ? number(std::numbers::pi)
                        : node.op == Op::number
                            ? number(std::strtod(node.literal.c_str(), nullptr))
                            : rewritten({node.op, of(node.left), of(node.right), node.function}));
    }
    return written[root];
  }

  /// The terms that `root` needs.
  [[nodiscard]] std::vector<Term> finish(int root) const {
    std::vector<Term> needed;
    std::map<int, int> new_index = {{-1, -1}};
    const std::function<int(int)> keep = [&](int index) {
      if (!new_index.contains(index)) {
        Term term = terms_[index];
        term.left = keep(term.left);
        term.right = keep(term.right);
        new_index[index] = static_cast<int>(needed.size());
        needed.push_back(term);
      }
      return new_index[index];
    };
    if (is_complete_) keep(root);
    return needed;
  }

 private:
  int shared(const Term& term) {
    const auto index = static_cast<int>(std::ranges::find(terms_, term) - terms_.begin());
    if (index == std::ssize(terms_)) terms_.push_back(term);
    return index;
  }

  int number(double value) { return shared({.op = Op::number, .value = value}); }
  int call(std::string_view name, int a) {
    return rewritten({Op::call, a, -1, remez::find_function(name)});
  }
  int product(int a, int b) { return rewritten({Op::multiply, a, b}); }

  [[nodiscard]] bool is_number(int index) const { return terms_[index].op == Op::number; }

  /// A term's outer steps as text, in which x stands for the term `inner`.
  struct Shape {
    std::string text;
    int inner = -1;
  };

  /// One step: a call, or a sum or difference with 1. The text of any other is empty.
  [[nodiscard]] Shape step_of(const Term& term) const {
    const auto is_one = [&](int index) {
      return terms_[index] == Term{.op = Op::number, .value = 1};
    };
    if (term.op == Op::call) return {fmt::format("{}(x)", term.function->name), term.left};
    if (term.op == Op::add && is_one(term.right)) return {"1+x", term.left};
    if (term.op == Op::subtract && is_one(term.right)) return {"x-1", term.left};
    if (term.op == Op::subtract && is_one(term.left)) return {"1-x", term.right};
    return {};
  }

  /// Two such steps, as in "1+exp(x)".
  [[nodiscard]] Shape shape_of(const Term& term) const {
    Shape outer = step_of(term);
    if (outer.text.empty()) return outer;
    const Shape inner = step_of(terms_[outer.inner]);
    return {outer.text.replace(outer.text.rfind('x'), 1, inner.text), inner.inner};
  }

  /// u, if the call is log(1 + exp(u)) and that exponential could overflow.
  [[nodiscard]] std::optional<int> softplus_argument(const Term& call) const {
    if (rewriting_ == Rewriting::as_given) return {};
    const Term& argument = terms_[call.left];
    const bool adds_one = call.function->name == "log1p";
    const auto [text, u] = adds_one ? step_of(argument) : shape_of(argument);
    if (adds_one ? text != "exp(x)" : call.function->name != "log" || text != "1+exp(x)") return {};
    if (terms_[u].op == Op::negate && step_of(terms_[terms_[u].left]).text == "abs(x)") return {};
    return u;
  }

  std::optional<int> respelled(const Term& term) {
    if (rewriting_ == Rewriting::by_tanh && term.op == Op::divide) {
      const auto [text, u] = shape_of(terms_[term.right]);
      if (text == "1+exp(x)") return product(term.left, write("0.5-0.5*tanh(0.5*x)", u));
    } else if (rewriting_ == Rewriting::without_cancellation) {
      const auto [text, u] = shape_of(term);
      const auto& identities = identities_without_cancellation();
      if (identities.contains(text)) return write(identities.at(text), u);
    }
    return std::nullopt;
  }

  int power(int base, int exponent) {
    const double n = terms_[exponent].value;
    if (is_number(base) && terms_[base].value == std::numbers::e) return call("exp", exponent);
    if (!is_number(exponent) || 2 * n != std::round(2 * n) || std::abs(n) > kMaxMultipliedPower) {
      return call("exp2", product(exponent, call("log2", base)));
    }
    if (n < 0) return rewritten({Op::divide, number(1), power(base, number(-n))});
    if (n <= 1) return n == 0 ? number(1) : n == 1 ? base : call("sqrt", base);
    const double rest = std::fmod(n, 2) == 0 ? n / 2 : n == std::round(n) ? 1 : 0.5;
    return product(power(base, number(n - rest)), power(base, number(rest)));
  }

  int rewritten(Term term) {
    if (is_number(term.left) && (term.right < 0 || is_number(term.right))) {
      return number(
          value_of_term(term, terms_[term.left].value, terms_[std::max(term.right, 0)].value));
    }
    if (term.op == Op::power) return power(term.left, term.right);
    if (term.op == Op::divide && is_number(term.right)) {
      return product(term.left, number(1 / terms_[term.right].value));
    }
    if (term.op == Op::call) {
      if (const std::optional<int> u = softplus_argument(term)) {
        const int softplus = write("max(x,0)+log1p(exp(-abs(x)))", *u);
        softplus_arguments_[softplus] = *u;
        return softplus;
      }
      const std::string name(term.function->name);
      if (name == "tanh" && softplus_arguments_.contains(term.left)) {
        // As in Mish. From 20 on, the result rounds to 1.
        const int power = write("exp(min(x,20))", softplus_arguments_[term.left]);
        return write("x/(x+2)", write("x*(x+2)", power));
      }
      if (rewriting_ == Rewriting::without_cancellation && cancels_if_written_out(name)) {
        return shared(term);
      }
      if (derived_functions().contains(name)) return write(derived_functions().at(name), term.left);
      is_complete_ &= name == "abs" || name == "sqrt" || is_named({name});
    }
    const bool commutes = term.op == Op::add || term.op == Op::multiply || term.op >= Op::min;
    if (commutes && is_number(term.left)) std::swap(term.left, term.right);
    if (term.op == Op::multiply && terms_[term.right] == Term{.op = Op::number, .value = 1}) {
      return term.left;
    }
    const std::optional<int> other = respelled(term);
    return other ? *other : shared(term);
  }

  Rewriting rewriting_;
  std::vector<Term> terms_ = {Term{}};
  std::map<int, int> softplus_arguments_;  ///< For each term that is log(1 + exp(u)), u.
  bool is_complete_ = true;
};

}  // namespace

std::vector<Term> terms_of(const std::string& expression, Rewriting rewriting) {
  TermWriter writer(rewriting);
  return writer.finish(writer.write(expression, 0));
}

std::vector<double> values_of_terms(const std::vector<Term>& terms, double x) {
  std::vector<double> values(terms.size());
  const auto of = [&](int index) { return index < 0 ? x : values[index]; };
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    values[i] = term.op == Op::x ? x : value_of_term(term, of(term.left), of(term.right));
  }
  return values;
}

std::vector<std::array<double, 2>> sampled_ranges(const std::vector<Term>& terms,
                                                  const FunctionSpec& spec) {
  constexpr int kPoints = 1024;
  const double largest = largest_finite(spec.type);
  std::vector<std::array<double, 2>> ranges(terms.size(), {largest, -largest});
  for (int point = -1; point <= kPoints; ++point) {
    const double x = point < 0 ? std::clamp(0.0, spec.lo, spec.hi)
                               : std::lerp(spec.lo, spec.hi, 1.0 * point / kPoints);
    const std::vector<double> values = values_of_terms(terms, x);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (std::isnan(values[i])) continue;
      const double value = std::clamp(values[i], -largest, largest);
      ranges[i] = {std::min(ranges[i][0], value), std::max(ranges[i][1], value)};
    }
  }
  return ranges;
}

}  // namespace polytrig::kernels
