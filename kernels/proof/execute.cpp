#include "kernels/proof/execute.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace polytrig::kernels::proof {
namespace {

constexpr std::size_t kMaxOutcomes = 64;

Computed computed_constant(double value) {
  if (value == 0) return {.grid = HUGE_VALL};
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(std::abs(std::frexp(value, &exponent)) * 0x1p53);
  return {model_of(Ball(value)), std::ldexp(1.0L, exponent - 53 + std::countr_zero(digits))};
}

bool is_power_of_two(const Operand& operand) {
  int exponent = 0;
  return is_constant(operand) && std::abs(std::frexp(operand.constant, &exponent)) == 0.5;
}

Computed negated(const Computed& value) { return {-value.model, value.grid, value.last_rounding}; }

/// A count adds a constant that a later step takes away again.
bool makes_count(const Program& program, int index) {
  const Step& step = program.steps[index];
  if (step.operation != Operation::add && step.operation != Operation::fma) return false;
  const Operand& magic = step.operands.at(operand_count(step.operation) - 1);
  const Operand count{.step = index};
  return is_constant(magic) && std::ranges::any_of(program.steps, [&](const Step& later) {
           return later.operation == Operation::add && later.operands[0] == count &&
                  later.operands[1] == -magic;
         });
}

/// One pass through the program. Where the cell's inputs could go either way, `choices` says which
/// way this pass takes; choices that it does not hold yet are added as false.
class Pass {
 public:
  Pass(const Program& program, const Cell& cell, std::vector<bool>& choices)
      : program_(program), cell_(cell), choices_(choices) {}

  std::optional<Outcome> run(const Computed& input) {
    values_ = {input};
    for (int i = 1; i < std::ssize(program_.steps) && !lost_; ++i) values_.push_back(step_value(i));
    if (lost_) return std::nullopt;
    Outcome results;
    for (const Operand& result : program_.results) {
      results.push_back(value_of(result));
      if (program_.caller_type.value_or(program_.type) == program_.type) continue;
      results.back() = values_.emplace_back(rounded(results.back(), *program_.caller_type));
    }
    return lost_ ? std::nullopt : std::optional(results);
  }

 private:
  Computed lose_track() {
    lost_ = true;
    return {};
  }

  bool choose() {
    if (next_choice_ == choices_.size()) choices_.push_back(false);
    return choices_[next_choice_++];
  }

  /// Zero counts as either.
  bool is_negative(const Model& model) {
    const Span span = span_of(model);
    return span.hi < 0 || (span.lo <= 0 && choose());
  }

  /// The same for all steps that ask.
  bool has_sign_bit(int step) {
    if (!signs_.contains(step)) signs_[step] = is_negative(values_[step].model);
    return signs_[step];
  }

  Computed value_of(const Operand& operand) {
    if (is_constant(operand)) return computed_constant(operand.constant);
    const bool flips = (operand.magnitude && has_sign_bit(operand.step)) != operand.negated;
    return flips ? negated(values_[operand.step]) : values_[operand.step];
  }

  bool bit_of(const Computed& count, int bit) {
    if (!count.is_count || count.bits_in_turn % (2 << bit) != 0) lose_track();
    return (count.bits >> bit & 1) != 0;
  }

  /// Rounds an exact value. Some number of the type is known to be within `distance` of it.
  Computed rounded(Computed value, Type type, Rounding rounding = Rounding::rn,
                   Size distance = HUGE_VALL) {
    const Span span = span_of(value.model);
    const Size most = span.most();
    if (most > largest_finite(type) && distance > 0) return lose_track();
    Computed result{std::move(value.model), std::max(value.grid, spacing_at(span.least(), type))};
    const Size step = spacing_at(most, type);
    if (distance == 0 || most == 0 || value.grid >= step) return result;

    Size error = step / 2;
    if (rounding == Rounding::rn) {
      // What barely passes a power of two is rounded to that power.
      const Size excess = most - std::ldexp(step, traits(type).precision - 1);
      if (excess > 0) error = std::clamp(excess, spacing_at(most / 2, type) / 2, error);
      error = std::min(error, distance);
      result.last_rounding = static_cast<int>(values_.size());
    } else if (rounding == Rounding::rz && span.least() == 0) {
      error = step;
    } else {
      const bool upward = rounding == Rounding::ru || (rounding == Rounding::rz && span.hi < 0);
      result.model = std::move(result.model) + model_of(exact_ball(upward ? error : -error));
    }
    result.model.noise.resize(values_.size() + 1);
    result.model.noise.back() = error;
    return result;
  }

  /// A sum whose last bit counts periods. Its rounding is no error but a choice of whole number,
  /// which rises by the same amount in each turn of the cell.
  Computed counted(const Model& sum, double magic) {
    const Size grid = spacing_at(std::abs(magic), program_.type);
    const Model in_bits = sum * model_of(exact_ball(1 / grid));
    const Size half_turns = static_cast<Size>(cell_.more_turns) / 2;
    const Size in_turn = half_turns == 0 ? 0 : std::round(span_of(in_bits.drift).hi / half_turns);
    if (!std::isfinite(in_turn)) return lose_track();
    const Ball rise = exact_ball(in_turn * half_turns);
    const Model of_turns{.terms = {rise}, .drift = rise};
    const Size base = magic / grid;
    const Span rest = span_of(in_bits - of_turns - model_of(exact_ball(base)));
    const Size first = std::ceil(rest.lo - 0.5L), last = std::floor(rest.hi + 0.5L);
    const Span whole = span_of(sum);
    if (!(last - first <= 1) || spacing_at(whole.least(), program_.type) != grid ||
        spacing_at(whole.most(), program_.type) != grid) {
      return lose_track();
    }
    const Size bits = base + (first < last && choose() ? last : first);
    return {.model = (of_turns + model_of(exact_ball(bits))) * model_of(exact_ball(grid)),
            .grid = grid,
            .bits = static_cast<std::int64_t>(std::abs(bits)),
            .bits_in_turn = static_cast<std::int64_t>(in_turn),
            .is_count = true};
  }

  /// a * b + c, as step `index`. `scales` says that a or b is a power of two.
  Computed fused(int index, const Computed& a, const Computed& b, const Computed& c, bool scales) {
    const Step& step = program_.steps[index];
    const Model product = a.model * b.model;
    if (makes_count(program_, index)) {
      return counted(product + c.model,
                     step.operands.at(operand_count(step.operation) - 1).constant);
    }
    // The addend is a number of the type, and so is a product by a power of two unless it leaves
    // the normal range. The nearest number is no farther from the sum than either of them.
    const Span span = span_of(product);
    const bool exact_product =
        step.operation == Operation::add ||
        (scales && span.most() <= largest_finite(program_.type) &&
         span.least() >= std::ldexp(1.0L, traits(program_.type).min_exponent));
    const Size distance =
        std::min(span.most(), exact_product ? span_of(c.model).most() : HUGE_VALL);
    return rounded({product + c.model, std::min(a.grid * b.grid, c.grid)}, program_.type,
                   step.operation == Operation::directed_fma ? program_.rounding : Rounding::rn,
                   distance);
  }

  Computed step_value(int index) {
    const auto& [operation, operands, name, comment] = program_.steps[index];
    const Computed a = value_of(operands[0]), b = value_of(operands[1]), c = value_of(operands[2]);
    switch (operation) {
      case Operation::add:
        return fused(index, a, computed_constant(1), b, true);
      case Operation::mul:
      case Operation::fma:
      case Operation::directed_fma:
        return fused(index, a, b, c, is_power_of_two(operands[0]) || is_power_of_two(operands[1]));
      case Operation::clamp:
        if (is_negative(model_of(Ball(1)) - a.model)) return computed_constant(1);
        return is_negative(model_of(Ball(1)) + a.model) ? computed_constant(-1) : a;
      case Operation::negate_if_bit0:
        return bit_of(b, 0) ? negated(a) : a;
      case Operation::negate_if_bit1:
        return bit_of(b, 1) ? negated(a) : a;
      case Operation::select_by_bit0:
        return bit_of(c, 0) ? b : a;
      default:
        return lose_track();
    }
  }

  const Program& program_;
  const Cell& cell_;
  std::vector<bool>& choices_;
  std::size_t next_choice_ = 0;
  std::vector<Computed> values_;
  std::map<int, bool> signs_;
  bool lost_ = false;
};

}  // namespace

Size spacing_at(Size size, Type type) {
  const int binade = std::clamp(std::ilogb(size), traits(type).min_exponent, 1 << 13);
  return std::ldexp(1.0L, binade + 1 - traits(type).precision);
}

std::vector<Outcome> execute(const Program& program, const FunctionSpec& spec, const Cell& cell) {
  Computed input{input_model(spec, cell)};
  const Size least =
      cell.quarters == 0 ? Span{cell.lo, cell.hi}.least() : span_of(input.model).least();
  input.grid = spacing_at(least, spec.type);

  std::vector<Outcome> outcomes;
  for (std::vector<bool> choices;; choices.back() = true) {
    std::optional<Outcome> outcome = Pass(program, cell, choices).run(input);
    if (!outcome || outcomes.size() == kMaxOutcomes) return {};
    outcomes.push_back(*std::move(outcome));
    while (!choices.empty() && choices.back()) choices.pop_back();
    if (choices.empty()) return outcomes;
  }
}

}  // namespace polytrig::kernels::proof
