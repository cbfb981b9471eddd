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

Operand magnitude(Operand value) {
  if (is_constant(value)) return constant(std::abs(value.constant));
  return {.step = value.step, .magnitude = true};
}

Operand substituted(const Operand& operand, const std::vector<Operand>& steps) {
  if (is_constant(operand)) return operand;
  const Operand plain = operand.magnitude ? magnitude(steps[operand.step]) : steps[operand.step];
  return operand.negated ? -plain : plain;
}

bool has_operation(const Program& program, Operation first, Operation last) {
  return std::ranges::any_of(program.steps, [&](const Step& step) {
    return step.operation >= first && step.operation <= last;
  });
}

const OperationTraits& traits(Operation operation) {
  // In the order of the enumerators.
  static constexpr auto kOperations = std::to_array<OperationTraits>({
      {"input", 0, {0, 0, 0}},
      {"add", 2, {1, 1, 1}, false, 1},
      {"mul", 2, {1, 1, 1}, false, 1},
      {"fma", 3, {1, 1, 1}, false, 1},
      {"directed_fma", 3, {1, 1, 1}, false, 1},
      {"clamp", 1, {2, 2, 4}, false, 1},
      {"negate_if_bit0", 2, {2, 1, 1}},
      {"negate_if_bit1", 2},
      {"select_by_bit0", 3, {1, 1, 2}},
      {.name = "__sinf", .operands = 1, .uses_sfu = true},
      {.name = "__cosf", .operands = 1, .uses_sfu = true},
      {"less", 2, {0, 1, 1}, false, 1},
      {"equal", 2, {0, 1, 1}, false, 1},
      {"sign_bit", 1},
      {"select", 3, {0, 1, 2}},
      {"add_if", 3, {0, 1, 3}, false, 1},
      {"mul_if", 3, {0, 1, 3}, false, 1},
      {"reflect_if", 3, {0, 1, 3}, false, 1},
      {"min", 2},
      {"max", 2},
      {"min_number", 2},
      {"times_sign", 2},
      {"divide", 2, {0, 9, 17}, false, 8},
      {"sqrt", 1, {0, 9, 17}, false, 8},
      {"scale", 2},
      {"ldexp", 2, {0, 7, 9}, false, 2},
      {"exponent", 2, {0, 3, 3}},
      {"significand", 2},
      {"normaliser", 1, {0, 1, 2}},
      {.name = "sfu_rcp", .operands = 1, .uses_sfu = true},
      {.name = "sfu_exp2", .operands = 1, .uses_sfu = true},
      {.name = "sfu_log2", .operands = 1, .uses_sfu = true},
      {.name = "sfu_tanh", .operands = 1, .uses_sfu = true},
      {"sfu_sqrt", 1, {0, 1, 7}, true, 5},
      {"sfu_divide", 2, {0, 0, 5}, true, 3},
      {"sfu_divide_finely", 2, {0, 0, 7}, true, 5},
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
  if (is_plus_or_minus_one(b)) return fused_add(name, c, b.constant > 0 ? a : -a);
  return step(name, Operation::fma, a, b, c);
}

Operand ProgramBuilder::directed_fma(std::string_view name, Operand a, Operand b, Operand c) {
  return step(name, rounding() == Rounding::rn ? Operation::fma : Operation::directed_fma, a, b, c);
}

Operand ProgramBuilder::fused_add(std::string_view name, Operand a, Operand b) {
  if (!is_product(a) && !is_product(b)) return add(name, a, b);
  if (!is_product(a)) std::swap(a, b);
  auto [left, right, unused] = program_.steps[a.step].operands;
  if (a.magnitude) {
    left = magnitude(left);
    right = magnitude(right);
  }
  return step(name, Operation::fma, a.negated ? -left : left, right, b);
}

Operand ProgramBuilder::less(std::string_view name, Operand a, Operand b) {
  return step(name, Operation::less, a, b);
}

Operand ProgramBuilder::select(std::string_view name, Operand condition, Operand if_so,
                               Operand if_not) {
  return step(name, Operation::select, condition, if_so, if_not);
}

std::vector<Operand> ProgramBuilder::append(const Program& program,
                                            const std::vector<Operand>& arguments) {
  std::vector<Operand> steps = arguments;
  for (std::size_t i = arguments.size(); i < program.steps.size(); ++i) {
    auto [operation, operands, name, text] = program.steps[i];
    for (Operand& operand : operands) operand = substituted(operand, steps);
    const auto& [a, b, c] = operands;
    comment(text);
    steps.push_back(operation == Operation::add ? fused_add(name, a, b)
                                                : step(name, operation, a, b, c));
  }
  return steps;
}

Operand ProgramBuilder::call(const Program& program, Operand argument) {
  return substituted(program.results[0], append(program, {argument}));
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
    if (program.caller_type.value_or(program.type) == Type::f64) {
      cost.double_operations += traits(step.operation).double_operations;
    }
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
