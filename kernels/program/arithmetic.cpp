#include "kernels/program/arithmetic.hpp"

namespace polytrig::kernels {

std::string describe(Division division) {
  return std::array{"", ", SFU", ", SFU with a correction"}.at(static_cast<int>(division));
}

double error_before_rounding(Division division, Type type) {
  if (division == Division::ieee) return 0;
  if (type == Type::f32) return division == Division::quick ? 0x1p-23 : 0x1p-44;
  return division == Division::quick ? 0x1.ap-36 : 0x1p-70;
}

Operand quotient(ProgramBuilder& builder, std::string_view name, Division division, Operand a,
                 Operand b) {
  if (division == Division::ieee) return builder.step(name, Operation::divide, a, b);
  if (builder.type() == Type::f64) {
    return builder.step(
        name, division == Division::quick ? Operation::sfu_divide : Operation::sfu_divide_finely, a,
        b);
  }
  const Operand reciprocal = builder.step("reciprocal", Operation::sfu_rcp, b);
  const Operand estimate = builder.mul(name, a, reciprocal);
  if (division == Division::quick) return estimate;
  return builder.fma(name, builder.fma("residual", -estimate, b, a), reciprocal, estimate);
}

Operand square_root(ProgramBuilder& builder, std::string_view name, Division division, Operand a) {
  return builder.step(name, division == Division::quick ? Operation::sfu_sqrt : Operation::sqrt, a);
}

// A GPU has no minimum or maximum of doubles.
Operand at_most(ProgramBuilder& builder, std::string_view name, Operand value, Operand limit) {
  if (builder.type() == Type::f32) return builder.step(name, Operation::min, value, limit);
  return builder.select(name, builder.less("above", limit, value), limit, value);
}

Operand at_least(ProgramBuilder& builder, std::string_view name, Operand value, Operand limit) {
  if (builder.type() == Type::f32) return builder.step(name, Operation::max, value, limit);
  return builder.select(name, builder.less("below", value, limit), limit, value);
}

}  // namespace polytrig::kernels
