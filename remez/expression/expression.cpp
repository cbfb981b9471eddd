#include "polytrig/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "polytrig/error.hpp"
#include "remez/expression/evaluator.hpp"
#include "remez/expression/interval.hpp"
#include "remez/expression/limit.hpp"

namespace polytrig {
namespace {

/// Points that pass through each node together: few enough to stay in the first-level cache.
constexpr std::size_t kBatchPoints = 256;

/// A double-double's 106 bits, and the evaluator's margin.
constexpr int kPreciseBits = 128;

void apply_in_doubles(const remez::Node& node, std::span<const double> left, const double* right,
                      double* result) {
  const auto unary = [&](auto operation) { std::ranges::transform(left, result, operation); };
  const auto binary = [&](auto operation) {
    std::transform(left.begin(), left.end(), right, result, operation);
  };
  switch (node.op) {
    case remez::Op::negate:
      return unary(std::negate());
    case remez::Op::call:
      return unary(node.function->in_double);
    case remez::Op::add:
      return binary(std::plus());
    case remez::Op::subtract:
      return binary(std::minus());
    case remez::Op::multiply:
      return binary(std::multiplies());
    case remez::Op::divide:
      return binary(std::divides());
    case remez::Op::power:
      return binary([](double a, double b) { return b == 2 ? a * a : std::pow(a, b); });
    case remez::Op::min:
      return binary([](double a, double b) { return a < b || std::isnan(a) ? a : b; });
    case remez::Op::max:
      return binary([](double a, double b) { return a > b || std::isnan(a) ? a : b; });
    default:
      return unary(std::identity());
  }
}

}  // namespace

struct Expression::Program {
  remez::Formula formula;
  int result = 0;
  std::vector<double> constants;  ///< For each node that does not vary, its value.
};

Expression::Expression(std::string_view text) {
  auto program = std::make_shared<Program>();
  program->result = remez::parse(text, program->formula);
  std::vector<int> nodes(program->formula.nodes.size());
  std::iota(nodes.begin(), nodes.end(), 0);

  const remez::Precision precision(kPreciseBits);
  remez::Evaluator evaluator(program->formula, nodes);
  evaluator.evaluate(0);
  for (const int node : nodes) program->constants.push_back(double{evaluator.value(node)});
  program_ = std::move(program);
}

double Expression::operator()(double x) const {
  evaluate({&x, 1}, {&x, 1});
  return x;
}

void Expression::evaluate(std::span<const double> x, std::span<double> values) const {
  const std::vector<remez::Node>& nodes = program_->formula.nodes;
  const std::size_t stride = std::min(x.size(), kBatchPoints);
  thread_local std::vector<double> scratch;
  scratch.resize(nodes.size() * stride);
  const auto column = [&](int node) { return node < 0 ? nullptr : scratch.data() + node * stride; };
  for (int node = 0; node <= program_->result; ++node) {
    if (!nodes[node].varies) std::fill_n(column(node), stride, program_->constants[node]);
  }
  for (std::size_t first = 0; first < x.size(); first += stride) {
    const std::size_t count = std::min(stride, x.size() - first);
    for (int index = 0; index <= program_->result; ++index) {
      const remez::Node& node = nodes[index];
      if (!node.varies) continue;
      const double* left = node.op == remez::Op::x ? &x[first] : column(node.left);
      apply_in_doubles(node, {left, count}, column(node.right), column(index));
    }
    std::copy_n(column(program_->result), count, &values[first]);
  }
}

DoubleDouble Expression::precise(double x) const {
  const remez::Precision precision(kPreciseBits);
  remez::Evaluator evaluator(program_->formula, {program_->result});
  evaluator.evaluate(x);
  remez::Real value = evaluator.value(program_->result);
  if (mpfr_nan_p(value.get()) && std::isfinite(x)) {
    for (const int side : {1, -1}) {
      const remez::Limit limit = remez::limit_at(evaluator, program_->result, x, {side}, 1);
      if (limit.kind == remez::Limit::Kind::finite) value = limit.value;
    }
  }
  const double hi{value};
  return {hi, std::isfinite(hi) ? double{value - hi} : 0};
}

double evaluate_constant(std::string_view text) {
  const remez::Precision precision(kPreciseBits);
  return double{remez::constant_value(text)};
}

Range parse_range(std::string_view text) {
  std::string masked(text);  // The colons of std:: separate nothing.
  for (std::size_t at = 0; (at = masked.find("::", at)) != std::string::npos; ++at) {
    const bool after_name = at > 0 && masked[at - 1] >= 'a' && masked[at - 1] <= 'z';
    if (after_name) masked.replace(at, 2, "__");
  }
  if (std::ranges::count(masked, ':') != 1) {
    throw InputError(fmt::format("a range is written LO:HI, as in -pi:pi, not '{}'", text));
  }
  const std::size_t colon = masked.find(':');
  Range range{std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
  const remez::Interval interval = remez::checked_interval(range.lo_text, range.hi_text);
  range.lo = double{interval.lo};
  range.hi = double{interval.hi};
  return range;
}

}  // namespace polytrig
