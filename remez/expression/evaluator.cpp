#include "remez/expression/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "polytrig/error.hpp"

namespace polytrig::remez {
namespace {

/// Precision doubles at most this often. A value that is still all rounding error is set to 0.
constexpr int kMaxDoublings = 4;

/// Reducing an angle of 2^n needs n bits of pi. Angles beyond this limit yield NaN.
constexpr double kMaxLog2Angle = 16'384;

constexpr int kBaseByPrefix = 0;
constexpr double kExact = -HUGE_VAL;

/// log2 |x| rounded up: cheap, and close enough to count lost bits.
double magnitude(const Real& x) {
  if (mpfr_regular_p(x.get())) return static_cast<double>(mpfr_get_exp(x.get()));
  return mpfr_zero_p(x.get()) ? kExact : HUGE_VAL;
}

/// An error times a slope, in logarithms. An exact value stays exact, even at an infinite slope.
double amplified(double log2_error, double log2_slope) {
  if (log2_error == kExact) return kExact;
  const double product = log2_error + log2_slope;
  return std::isnan(product) ? log2_error : product;
}

int call_precisely(const Function& function, Real& result, const Real& argument) {
  const bool periodic =
      function.behaviour == Behaviour::wave || function.behaviour == Behaviour::tangent;
  if (!periodic || magnitude(argument) < kMaxLog2Angle) {
    return function.precise(result.get(), argument.get(), MPFR_RNDN);
  }
  mpfr_set_nan(result.get());
  return 0;
}

std::optional<Real> indicator_of_call(Behaviour behaviour, const Real& argument,
                                      const Real& value) {
  switch (behaviour) {
    case Behaviour::root:
    case Behaviour::logarithm:
      return argument;
    case Behaviour::logarithm1p:
      return argument + 1;
    case Behaviour::arc:
      return (1 - argument) * (1 + argument);
    case Behaviour::tangent:
      return 1 / (1 + value * value);
    case Behaviour::gamma:
      if (argument > -0.5) return argument;
      return Real::of(mpfr_sin, Real::of(mpfr_const_pi) * Real::of(mpfr_frac, argument / 2) * 2) /
             2;
    default:
      return std::nullopt;
  }
}

}  // namespace

int apply_precisely(const Node& node, Real& result, const Real& left, const Real& right) {
  const auto binary = [&](auto operation) {
    if (!mpfr_nan_p(left.get()) && !mpfr_nan_p(right.get())) {
      return operation(result.get(), left.get(), right.get(), MPFR_RNDN);
    }
    mpfr_set_nan(result.get());  // min, max and pow would hide it.
    return 0;
  };
  switch (node.op) {
    case Op::x:
      return mpfr_set(result.get(), left.get(), MPFR_RNDN);
    case Op::number:
      return mpfr_strtofr(result.get(), node.literal.c_str(), nullptr, kBaseByPrefix, MPFR_RNDN);
    case Op::pi:
      return mpfr_const_pi(result.get(), MPFR_RNDN);
    case Op::negate:
      return mpfr_neg(result.get(), left.get(), MPFR_RNDN);
    case Op::call:
      return call_precisely(*node.function, result, left);
    case Op::add:
      return binary(mpfr_add);
    case Op::subtract:
      return binary(mpfr_sub);
    case Op::multiply:
      return binary(mpfr_mul);
    case Op::divide:
      return binary(mpfr_div);
    case Op::power:
      return binary(mpfr_pow);
    case Op::min:
      return binary(mpfr_min);
    case Op::max:
      return binary(mpfr_max);
  }
  return 0;
}

Evaluator::Evaluator(const Formula& formula, std::vector<int> outputs)
    : formula_(&formula),
      outputs_(std::move(outputs)),
      log2_scales_(formula.nodes.size(), kExact),
      bits_(Precision::bits()) {}

void Evaluator::measure_against(int node, const Real& scale) {
  if (is_finite(scale)) log2_scales_[node] = magnitude(scale);
}

void Evaluator::evaluate(const Real& x, const std::vector<int>& at_singularity) {
  const int count = static_cast<int>(formula_->nodes.size());
  for (level_ = 0;; ++level_) {
    const Precision precision(bits_ << level_);
    const bool fresh = std::cmp_equal(level_, frames_.size());
    if (fresh) frames_.push_back({std::vector<Real>(count), std::vector<double>(count)});
    for (int index = 0; index < count; ++index) {
      if (!fresh && !formula_->nodes[index].varies) continue;
      compute(index, x);
      if (std::ranges::count(at_singularity, index) != 0) compute_at_singularity(index);
    }
    const auto accurate = [this](int index) { return is_accurate(index); };
    if (level_ == kMaxDoublings || std::ranges::all_of(outputs_, accurate)) return;
  }
}

void Evaluator::compute(int index, const Real& x) {
  const Node& node = formula_->nodes[index];
  Frame& frame = frames_[level_];
  Real& result = frame.values[index];
  const bool rounded = apply_precisely(node, result, node.left < 0 ? x : value(node.left),
                                       node.right < 0 ? x : value(node.right)) != 0;
  double& error = frame.log2_errors[index];
  error = inherited_log2_error(index);
  if (rounded) error = std::max(error, magnitude(result) - Precision::bits());
  if (level_ == kMaxDoublings && is_finite(result) && is_noise(index)) {
    result = error < 0 ? 0.0 : NAN;
    error = kExact;
  }
}

void Evaluator::compute_at_singularity(int index) {
  const Node& node = formula_->nodes[index];
  if (node.op == Op::min || node.op == Op::max) return;
  Real& result = frames_[level_].values[index];
  if (node.op == Op::call && node.function->behaviour == Behaviour::arc) {
    call_precisely(*node.function, result, round(value(node.left)));
  } else if (node.op == Op::call) {
    result = node.function->behaviour == Behaviour::root ? 0.0 : NAN;
  } else {
    result = node.op == Op::power && value(node.right) > 0 ? 0.0 : NAN;
  }
  frames_[level_].log2_errors[index] = kExact;
}

double Evaluator::inherited_log2_error(int index) const {
  const Node& node = formula_->nodes[index];
  if (node.left < 0) return kExact;
  const double left_error = log2_error(node.left);
  const double right_error = node.right < 0 ? kExact : log2_error(node.right);
  if (left_error == kExact && right_error == kExact) return kExact;
  if (node.op == Op::negate) return left_error;
  if (node.op == Op::call) return amplified(left_error, log2_slope(index));

  const double left = std::max(magnitude(value(node.left)), left_error);
  const double right = std::max(magnitude(value(node.right)), right_error);
  const double result = magnitude(value(index));
  switch (node.op) {
    case Op::multiply:
      return std::max(amplified(left_error, right), amplified(right_error, left));
    case Op::divide:
      if (is_noise(node.right)) return HUGE_VAL;
      return std::max(amplified(left_error, -right), amplified(right_error, result - right));
    case Op::power:
      if (is_noise(node.left)) return HUGE_VAL;
      return std::max(amplified(left_error, result + right - left), amplified(right_error, result));
    case Op::min:
    case Op::max:
      if (magnitude(value(node.left) - value(node.right)) > std::max(left_error, right_error)) {
        return value(index) == value(node.left) ? left_error : right_error;
      }
      [[fallthrough]];
    default:
      return std::max(left_error, right_error);
  }
}

/// Roughly log2 of the derivative of a called function at its argument.
double Evaluator::log2_slope(int index) const {
  const Node& node = formula_->nodes[index];
  if (is_noise(node.left)) return node.function->behaviour == Behaviour::wave ? 0 : HUGE_VAL;
  const double argument = magnitude(value(node.left));
  const double result = magnitude(value(index));
  switch (node.function->behaviour) {
    case Behaviour::wave:
    case Behaviour::tangent:
      return 2 * std::max(result - 1, 0.0);
    case Behaviour::exponential:
      return std::min(result + std::max(-argument, 0.0), std::max(result, 0.0));
    case Behaviour::sigmoid:
    case Behaviour::root:
      return result - argument;
    default: {
      const double distance = magnitude(indicator(index).value_or(1));
      return node.function->behaviour == Behaviour::gamma ? result - std::min(distance, 0.0)
                                                          : -distance;
    }
  }
}

bool Evaluator::is_noise(int index) const {
  return log2_error(index) != kExact && log2_error(index) + 2 >= magnitude(value(index));
}

bool Evaluator::is_accurate(int index) const {
  const double error = log2_error(index);
  if (!is_finite(value(index))) return error != HUGE_VAL;
  return error <= std::max(magnitude(value(index)), log2_scales_[index]) - bits_ + kLostBits;
}

std::optional<Real> Evaluator::indicator(int index) const {
  const Node& node = formula_->nodes[index];
  if (!node.varies) return std::nullopt;
  const auto unless_noise = [this](int operand) { return is_noise(operand) ? 0 : value(operand); };
  switch (node.op) {
    case Op::call:
      return indicator_of_call(node.function->behaviour, unless_noise(node.left), value(index));
    case Op::divide:
      if (!formula_->nodes[node.right].varies) return std::nullopt;
      return unless_noise(node.right);
    case Op::power: {
      const Real& exponent = value(node.right);
      const bool is_low = !formula_->nodes[node.right].varies && exponent == round(exponent) &&
                          exponent >= 0 && exponent <= kMaxLowPower;
      if (is_low || !formula_->nodes[node.left].varies) return std::nullopt;
      return unless_noise(node.left);
    }
    case Op::min:
    case Op::max:
      return value(node.left) - value(node.right);
    default:
      return std::nullopt;
  }
}

Real constant_value(std::string_view text) {
  Formula formula;
  const int node = parse_constant(text, formula);
  Evaluator evaluator(formula, {node});
  evaluator.evaluate(0);
  if (!std::isfinite(static_cast<double>(evaluator.value(node)))) {
    throw InputError(fmt::format("'{}' is not a finite number within a double's range", text));
  }
  return Real::of(mpfr_set, evaluator.value(node));
}

}  // namespace polytrig::remez
