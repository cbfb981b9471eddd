#include "kernels/search/repairs.hpp"

#include "kernels/program/arithmetic.hpp"

namespace polytrig::kernels {

Program repaired(const Program& program, const Repairs& repairs) {
  if (repairs.is_empty()) return program;
  ProgramBuilder builder(program.type, program.rounding);
  std::vector<Operand> inputs;
  for (const Step& step : program.steps) {
    if (step.operation == Operation::input) inputs.push_back(builder.input(step.name));
  }
  const std::vector<Operand> steps = builder.append(program, inputs);
  const auto [lo, hi] = repairs.bound;
  std::vector<Operand> results;
  for (const Operand& own : program.results) {
    // atan2 takes the sign of y last. Its bound is then symmetric, and applies before that.
    const bool ends_in_sign =
        inputs.size() == 2 && program.steps[own.step].operation == Operation::times_sign;
    Operand result = substituted(ends_in_sign ? program.steps[own.step].operands[0] : own, steps);
    if (std::isfinite(lo)) result = at_least(builder, "bounded", result, constant(lo));
    if (std::isfinite(hi)) result = at_most(builder, "bounded", result, constant(hi));
    results.push_back(
        ends_in_sign ? builder.step("result", Operation::times_sign, result, inputs[0]) : result);
  }
  for (const SpecialValue& special : repairs.values) {
    // Both zeros compare equal, and an odd function keeps the sign of each.
    const Operand value =
        special.x == 0 && special.value == 0 ? inputs[0] : constant(special.value);
    const Operand is_there =
        builder.step("is_there", Operation::equal, inputs[0], constant(special.x));
    results[special.result] = builder.select("exact", is_there, value, results[special.result]);
  }
  Program whole = builder.finish(results);
  whole.caller_type = program.caller_type;
  whole.prologue = program.prologue;
  return whole;
}

}  // namespace polytrig::kernels
