#include "kernels/proof/execute.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/families/reduction.hpp"

namespace polytrig::kernels::proof {
namespace {

constexpr std::size_t kMaxOutcomes = 64;

/// A count adds a large constant that a later step takes away again. The 1 of log(1 + u) is none.
bool makes_count(const Program& program, int index) {
  const Step& step = program.steps[index];
  if (step.operation != Operation::add && step.operation != Operation::fma) return false;
  const Operand& magic = step.operands.at(operand_count(step.operation) - 1);
  const Operand count{.step = index};
  const double least = std::ldexp(1.0, traits(program.type).precision / 2);
  return is_constant(magic) && std::abs(magic.constant) >= least &&
         std::ranges::any_of(program.steps, [&](const Step& later) {
           return later.operation == Operation::add && later.operands[0] == count &&
                  later.operands[1] == -magic;
         });
}

/// One pass through the program. Where the cell's inputs could go either way, `choices` says which
/// way this pass takes; choices that it does not hold yet are added as false. A step is run only
/// if a result depends on it, since the side that a selection drops may have no value.
class Pass {
 public:
  Pass(const Program& program, const Cell& cell, std::vector<bool>& choices)
      : program_(program), cell_(cell), choices_(choices) {}

  Outcome run(const Computed& input) {
    values_[0] = input;
    if (cell_.quarters == 0) signs_[0] = cell_.hi < 0;
    Outcome results;
    for (const Operand& result : program_.results) {
      results.push_back(value_of(result));
      if (program_.caller_type.value_or(program_.type) == program_.type) continue;
      const auto noise = static_cast<int>(program_.steps.size() + results.size());
      results.back() = rounded(results.back(), {noise, *program_.caller_type});
    }
    return results;
  }

 private:
  bool choose() {
    if (next_choice_ == choices_.size()) choices_.push_back(false);
    return choices_[next_choice_++];
  }

  const Computed& value_of(int step) {
    if (!values_.contains(step)) values_.emplace(step, step_value(step));
    return values_.at(step);
  }

  /// The same for all steps that ask. Zero counts as either.
  bool has_sign_bit(int step) {
    if (signs_.contains(step)) return signs_[step];
    const Span span = span_of(value_of(step));
    return signs_[step] = span.hi < 0 || (span.lo <= 0 && choose());
  }

  bool has_sign_bit(const Operand& operand) {
    if (is_constant(operand)) return std::signbit(operand.constant);
    return (!operand.magnitude && has_sign_bit(operand.step)) != operand.negated;
  }

  Computed value_of(const Operand& operand) {
    if (is_constant(operand)) return computed_constant(operand.constant);
    const bool flips = (operand.magnitude && has_sign_bit(operand.step)) != operand.negated;
    return flips ? negated(value_of(operand.step)) : value_of(operand.step);
  }

  /// a - b. Every value that the pass follows is finite, but a constant b need not be.
  Span difference(const Operand& a, const Operand& b) {
    const Computed left = value_of(a);
    if (is_constant(b) && std::isinf(b.constant)) return {-b.constant, -b.constant};
    const Computed right = value_of(b);
    return span_of(Computed{left.model - right.model, std::min(left.grid, right.grid)});
  }

  bool is_less(const Operand& a, const Operand& b) {
    const Span span = difference(a, b);
    return span.hi < 0 || (span.lo < 0 && choose());
  }

  bool is_equal(const Operand& a, const Operand& b) {
    const Span span = difference(a, b);
    return span.most() == 0 || (span.least() == 0 && choose());
  }

  bool holds(const Operand& condition) {
    if (!is_constant(condition) && !is_condition(program_.steps[condition.step].operation)) {
      throw LostTrack();
    }
    return span_of(value_of(condition).model).most() > 0;
  }

  bool bit_of(const Operand& operand, int bit) {
    const Computed count = value_of(operand);
    if (!count.is_count || count.bits_in_turn % (2 << bit) != 0) throw LostTrack();
    return (count.bits >> bit & 1) != 0;
  }

  int whole_number_of(const Operand& operand) {
    const Computed count = value_of(operand);
    const double n = static_cast<double>(count.bits) - magic_constant(program_.type);
    if (!count.is_count || count.bits_in_turn != 0 ||
        std::abs(n) > 1.5 * traits(program_.type).max_exponent) {
      throw LostTrack();
    }
    return static_cast<int>(n);
  }

  /// The exponent that leaves a significand from `least` to twice that.
  int binade_of(const Operand& operand, const Operand& least) {
    const Span span = span_of(value_of(operand));
    if (!is_constant(least) || std::ilogb(least.constant) != -1 ||
        round_to(least.constant, Type::f16x2) != std::abs(least.constant) ||
        !(span.lo >= std::ldexp(1.0L, traits(program_.type).min_exponent))) {
      throw LostTrack();
    }
    const auto binade = [&](Size x) {
      return std::ilogb(x) + int{std::ldexp(x, -std::ilogb(x)) >= 2 * least.constant};
    };
    if (span.hi == HUGE_VALL || binade(span.hi) - binade(span.lo) > 1) throw LostTrack();
    const auto [known, is_new] =
        binades_.try_emplace({operand.step, least.constant}, binade(span.lo));
    if (is_new && binade(span.hi) > known->second && choose()) ++known->second;
    return known->second;
  }

  /// A sum whose last bit counts periods. Its rounding is no error but a choice of whole number,
  /// which rises by the same amount in each turn of the cell.
  Computed counted(const Model& sum, double magic) {
    const Size grid = spacing_at(std::abs(magic), program_.type);
    const Model in_bits = sum * model_of(exact_ball(1 / grid));
    const Size half_turns = static_cast<Size>(cell_.more_turns) / 2;
    const Size in_turn = half_turns == 0 ? 0 : std::round(span_of(in_bits.drift).hi / half_turns);
    if (!std::isfinite(in_turn)) throw LostTrack();
    const Ball rise = exact_ball(in_turn * half_turns);
    const Model of_turns{.terms = {rise}, .drift = rise};
    const Size base = magic / grid;
    const Span rest = span_of(in_bits - of_turns - model_of(exact_ball(base)));
    const Size first = std::ceil(rest.lo - 0.5L), last = std::floor(rest.hi + 0.5L);
    const Span whole = span_of(sum);
    if (!(last - first <= 1) || spacing_at(whole.least(), program_.type) != grid ||
        spacing_at(whole.most(), program_.type) != grid) {
      throw LostTrack();
    }
    const Size bits = base + (first < last && choose() ? last : first);
    return {.model = (of_turns + model_of(exact_ball(bits))) * model_of(exact_ball(grid)),
            .grid = grid,
            .bits = static_cast<std::int64_t>(std::abs(bits)),
            .bits_in_turn = static_cast<std::int64_t>(in_turn),
            .is_count = true};
  }

  /// left * right + addend, as step `index`.
  Computed fused(int index, const Operand& left, const Operand& right, const Operand& addend) {
    const Computed a = value_of(left), b = value_of(right), c = value_of(addend);
    const Model product = a.model * b.model;
    if (makes_count(program_, index)) return counted(product + c.model, addend.constant);
    // The addend is a number of the type, and so is a product by a power of two unless it leaves
    // the normal range. The nearest number is no farther from the sum than either of them.
    const Span span = span_of(product);
    const bool exact_product =
        right == constant(1) ||
        ((a.is_power_of_two || b.is_power_of_two) && span.most() <= largest_finite(program_.type) &&
         span.least() >= std::ldexp(1.0L, traits(program_.type).min_exponent));
    const Size distance =
        std::min(span.most(), exact_product ? span_of(c.model).most() : HUGE_VALL);
    const bool directed = program_.steps[index].operation == Operation::directed_fma;
    return rounded({product + c.model, std::min(a.grid * b.grid, c.grid)},
                   {index, program_.type, directed ? program_.rounding : Rounding::rn}, distance);
  }

  Computed step_value(int index) {
    const Operation operation = program_.steps[index].operation;
    const auto& [a, b, c] = program_.steps[index].operands;
    const Operand one = constant(1), zero = constant(0);
    const RoundingStep rounding{index, program_.type};
    const auto condition = [](bool holding) { return computed_constant(holding ? 1 : 0); };
    const auto divided = [&](const Operand& top, const Operand& bottom, Division division) {
      const Computed dividend = value_of(top);
      return rounded_quotient(dividend, value_of(bottom), division, rounding);
    };
    switch (operation) {
      case Operation::add:
        return fused(index, a, one, b);
      case Operation::mul:
      case Operation::fma:
      case Operation::directed_fma:
        return fused(index, a, b, c);
      case Operation::clamp:
        return value_of(is_less(one, a) ? one : is_less(a, -one) ? -one : a);
      case Operation::negate_if_bit0:
        return value_of(bit_of(b, 0) ? -a : a);
      case Operation::negate_if_bit1:
        return value_of(bit_of(b, 1) ? -a : a);
      case Operation::select_by_bit0:
        return value_of(bit_of(c, 0) ? b : a);
      case Operation::less:
        return condition(is_less(a, b));
      case Operation::equal:
        return condition(is_equal(a, b));
      case Operation::sign_bit:
        return condition(has_sign_bit(a));
      case Operation::select:
        return value_of(holds(a) ? b : c);
      case Operation::add_if:
        return holds(a) ? fused(index, b, one, c) : value_of(b);
      case Operation::mul_if:
        return holds(a) ? fused(index, b, c, zero) : value_of(b);
      case Operation::reflect_if:
        return holds(a) ? fused(index, -b, one, c) : value_of(b);
      case Operation::min:
        return value_of(is_less(a, b) ? a : b);
      case Operation::max:
        return value_of(is_less(a, b) ? b : a);
      case Operation::times_sign:
        return value_of(has_sign_bit(b) ? -a : a);
      case Operation::divide:
        return divided(a, b, Division::ieee);
      case Operation::sfu_divide:
        return divided(a, b, Division::quick);
      case Operation::sfu_divide_finely:
        return divided(a, b, Division::fine);
      case Operation::sqrt:
        return rounded_root(value_of(a), Division::ieee, rounding);
      case Operation::sfu_sqrt:
        return rounded_root(value_of(a), Division::quick, rounding);
      case Operation::scale:
      case Operation::ldexp: {
        const int n = whole_number_of(b);
        return scaled(value_of(a), n, rounding, operation == Operation::ldexp);
      }
      case Operation::exponent:
        return computed_constant(binade_of(a, b));
      case Operation::significand: {
        const int n = binade_of(a, b);
        return scaled(value_of(a), -n, rounding, false);
      }
      default:
        throw LostTrack();
    }
  }

  const Program& program_;
  const Cell& cell_;
  std::vector<bool>& choices_;
  std::size_t next_choice_ = 0;
  std::map<int, Computed> values_;
  std::map<int, bool> signs_;
  std::map<std::pair<int, double>, int> binades_;
};

}  // namespace

std::vector<Outcome> execute(const Program& program, const FunctionSpec& spec, const Cell& cell) {
  Computed input{input_model(spec, cell)};
  const Size least =
      cell.quarters == 0 ? Span{cell.lo, cell.hi}.least() : span_of(input.model).least();
  input.grid = spacing_at(least, spec.type);

  std::vector<Outcome> outcomes;
  try {
    for (std::vector<bool> choices; outcomes.size() < kMaxOutcomes; choices.back() = true) {
      outcomes.push_back(Pass(program, cell, choices).run(input));
      while (!choices.empty() && choices.back()) choices.pop_back();
      if (choices.empty()) return outcomes;
    }
  } catch (const LostTrack&) {
    return {};
  }
  return {};
}

}  // namespace polytrig::kernels::proof
