#include "kernels/search/repairs.hpp"

#include <cmath>

#include "kernels/program/arithmetic.hpp"

namespace polytrig::kernels {
namespace {

/// Whether atan2's arguments have the ratio and the octant of `special`. Testing the arguments
/// themselves would void the check of every pair by its ratio.
Operand is_at_ratio(ProgramBuilder& builder, const Ratio& ratio, const std::vector<Operand>& steps,
                    const SpecialValue& special, bool has_signs) {
  Operand t = substituted(ratio.t, steps);
  const auto only_if = [&](Operand condition, bool holds) {
    const Operand no_ratio = constant(-1);
    t = builder.select("in_octant", condition, holds ? t : no_ratio, holds ? no_ratio : t);
  };
  if (has_signs) {
    only_if(builder.step("left", Operation::sign_bit, substituted(ratio.x, steps)),
            std::signbit(special.x));
  }
  only_if(substituted(ratio.steep, steps), special.result == 1);
  return builder.step("is_there", Operation::equal, t, constant(std::abs(special.x)));
}

}  // namespace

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
    if (const auto& ratio = repairs.ratio) {
      for (const SpecialValue& special : repairs.values) {
        result = builder.select("exact", is_at_ratio(builder, *ratio, steps, special, ends_in_sign),
                                constant(special.value), result);
      }
    }
    results.push_back(
        ends_in_sign ? builder.step("result", Operation::times_sign, result, inputs[0]) : result);
  }
  for (const SpecialValue& special : repairs.values) {
    if (repairs.ratio) break;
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
