#include "kernels/program/program.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace polytrig::kernels {
namespace {

bool is_plus_or_minus_one(const Operand& value) {
  return is_constant(value) && std::abs(value.constant) == 1;
}

/// Where the caller has floats, doubles count for the time that they take on an H100. Most other
/// cards are far slower at them.
constexpr int kSlotsOfDouble = 2;
constexpr int kSlotsOfConversion = 8;

/// Instructions that `uses` steps of one kind share: isolating or testing a bit of the count.
int shared_slots(Operation operation, int uses) {
  if (uses == 0) return 0;
  return operation == Operation::select_by_bit0 ? 2 : uses;
}

bool reads_three_registers(const Step& step) {
  const auto& [a, b, c] = step.operands;
  return (step.operation == Operation::fma || step.operation == Operation::directed_fma) &&
         std::ranges::none_of(step.operands, is_constant) && a.step != b.step && a.step != c.step &&
         b.step != c.step;
}

}  // namespace

Operand operator-(Operand value) {
  if (is_constant(value)) return constant(-value.constant);
  value.negated = !value.negated;
  return value;
}

const OperationTraits& traits(Operation operation) {
  // In the order of the enumerators.
  static constexpr auto kOperations = std::to_array<OperationTraits>({
      {"input", 0, {0, 0, 0}},
      {"add", 2},
      {"mul", 2},
      {"fma", 3},
      {"directed_fma", 3},
      {"clamp", 1, {2, 2, 4}},
      {"negate_if_bit0", 2, {2, 1, 1}},
      {"negate_if_bit1", 2},
      {"select_by_bit0", 3, {1, 1, 2}},
      {.name = "__sinf", .operands = 1, .uses_sfu = true},
      {.name = "__cosf", .operands = 1, .uses_sfu = true},
  });
  return kOperations.at(static_cast<std::size_t>(operation));
}

ProgramBuilder::ProgramBuilder(Type type, Rounding rounding)
    : program_{.type = type, .rounding = rounding} {}

Operand ProgramBuilder::input(std::string_view name) {
  program_.steps.push_back({.operation = Operation::input, .name = name});
  return {.step = static_cast<int>(program_.steps.size()) - 1};
}

Operand ProgramBuilder::step(std::string_view name, Operation operation, Operand a, Operand b,
                             Operand c) {
  const Step wanted{operation, {a, b, c}, name, std::exchange(comment_, {})};
  const auto same = std::ranges::find_if(program_.steps, [&](const Step& made) {
    return made.operation == operation && made.operands == wanted.operands;
  });
  const int index = static_cast<int>(same - program_.steps.begin());
  if (same == program_.steps.end()) program_.steps.push_back(wanted);
  return {.step = index};
}

bool ProgramBuilder::is_product(const Operand& value) const {
  return !is_constant(value) && program_.steps[value.step].operation == Operation::mul;
}

Operand ProgramBuilder::add(std::string_view name, Operand a, Operand b) {
  if (is_product(a) || is_product(b)) {
    throw std::logic_error("a compiler could fuse this sum with its product, and change its bits");
  }
  return step(name, Operation::add, a, b);
}

Operand ProgramBuilder::mul(std::string_view name, Operand a, Operand b) {
  if (is_plus_or_minus_one(a)) std::swap(a, b);
  if (is_plus_or_minus_one(b)) return b.constant > 0 ? a : -a;
  return step(name, Operation::mul, a, b);
}

Operand ProgramBuilder::fma(std::string_view name, Operand a, Operand b, Operand c) {
  if (is_plus_or_minus_one(b)) return add(name, c, b.constant > 0 ? a : -a);
  return step(name, Operation::fma, a, b, c);
}

Operand ProgramBuilder::directed_fma(std::string_view name, Operand a, Operand b, Operand c) {
  return step(name, rounding() == Rounding::rn ? Operation::fma : Operation::directed_fma, a, b, c);
}

Program ProgramBuilder::finish(std::vector<Operand> results) const {
  const std::vector<Step>& steps = program_.steps;
  std::vector<bool> needed(steps.size());
  const auto need = [&](const Operand& value) {
    if (!is_constant(value)) needed[value.step] = true;
  };
  std::ranges::for_each(results, need);
  for (std::size_t i = steps.size(); i-- > 0;) {
    if (needed[i]) std::ranges::for_each(steps[i].operands, need);
  }

  Program program{.type = type(), .rounding = rounding(), .results = std::move(results)};
  std::vector<int> new_index(steps.size());
  const auto renumber = [&](Operand& value) {
    if (!is_constant(value)) value.step = new_index[value.step];
  };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!needed[i] && steps[i].operation != Operation::input) continue;
    new_index[i] = static_cast<int>(program.steps.size());
    std::ranges::for_each(program.steps.emplace_back(steps[i]).operands, renumber);
  }
  std::ranges::for_each(program.results, renumber);
  return program;
}

Cost cost_of(const Program& program) {
  const auto uses = [&](Operation operation) {
    return static_cast<int>(std::ranges::count(program.steps, operation, &Step::operation));
  };
  Cost cost;
  for (const Step& step : program.steps) {
    cost.issue_slots += traits(step.operation).issue_slots.at(static_cast<int>(program.type));
    cost.sfu_operations += int{traits(step.operation).uses_sfu};
    cost.wide_reads += int{reads_three_registers(step)};
  }
  for (const Operation operation : {Operation::select_by_bit0, Operation::negate_if_bit1}) {
    cost.issue_slots += shared_slots(operation, uses(operation));
  }
  // The special-function unit measures angles in turns, so __sinf starts with a multiplication.
  if (uses(Operation::sfu_sin) + uses(Operation::sfu_cos) > 0) ++cost.issue_slots;

  const int results = static_cast<int>(program.results.size());
  if (program.caller_type == Type::f16x2) {
    return {2 * (cost.issue_slots + 1) + results, 2 * cost.sfu_operations};
  }
  if (program.caller_type == Type::f32) {
    cost.issue_slots = kSlotsOfDouble * cost.issue_slots + kSlotsOfConversion * (1 + results);
  }
  return cost;
}

}  // namespace polytrig::kernels
