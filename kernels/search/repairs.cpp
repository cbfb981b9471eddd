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
    Operand result = substituted(own, steps);
    if (std::isfinite(lo)) result = at_least(builder, "bounded", result, constant(lo));
    if (std::isfinite(hi)) result = at_most(builder, "bounded", result, constant(hi));
    results.push_back(result);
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
