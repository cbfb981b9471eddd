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

/// Instructions for one step, as nvcc 13 compiles it for sm_90.
int issue_slots(Operation operation, Type type) {
  switch (operation) {
    case Operation::input:
      return 0;
    case Operation::clamp:
      return type == Type::f64 ? 4 : 2;
    case Operation::negate_if_bit0:
      return type == Type::f16x2 ? 2 : 1;
    case Operation::select_by_bit0:
      return type == Type::f64 ? 2 : 1;
    default:
      return 1;
  }
}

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

int operand_count(Operation operation) {
  switch (operation) {
    case Operation::input:
      return 0;
    case Operation::clamp:
    case Operation::sfu_sin:
    case Operation::sfu_cos:
      return 1;
    case Operation::fma:
    case Operation::directed_fma:
    case Operation::select_by_bit0:
      return 3;
    default:
      return 2;
  }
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
  Cost cost{
      .sfu_operations = uses(Operation::sfu_sin) + uses(Operation::sfu_cos),
      .wide_reads = static_cast<int>(std::ranges::count_if(program.steps, reads_three_registers))};
  for (const Step& step : program.steps)
    cost.issue_slots += issue_slots(step.operation, program.type);
  for (const Operation operation : {Operation::select_by_bit0, Operation::negate_if_bit1}) {
    cost.issue_slots += shared_slots(operation, uses(operation));
  }
  // The special-function unit takes turns, so a multiplication comes first.
  if (cost.sfu_operations > 0) ++cost.issue_slots;
  return cost;
}

}  // namespace polytrig::kernels
