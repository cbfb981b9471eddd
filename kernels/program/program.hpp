// A function as a value: a straight line of machine operations. Its source text, its operation
// count and the search's view of its error all come from this one description.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/program/number_type.hpp"

namespace polytrig::kernels {

/// The result of an earlier step, or a constant. Negation and magnitude cost a GPU nothing.
struct Operand {
  static constexpr int kConstant = -1;

  int step = kConstant;
  double constant = 0;
  bool magnitude = false;
  bool negated = false;  ///< Applies after `magnitude`.

  bool operator==(const Operand&) const = default;
};

inline Operand constant(double value) { return {.constant = value}; }
inline Operand magnitude(Operand value) { return {.step = value.step, .magnitude = true}; }
inline bool is_constant(const Operand& value) { return value.step == Operand::kConstant; }
Operand operator-(Operand value);

/// A `count` is an integer plus a magic constant, so its last bits are those of the integer.
enum class Operation {
  input,
  add,
  mul,
  fma,
  directed_fma,    ///< Rounds as the program says.
  clamp,           ///< To [-1, 1].
  negate_if_bit0,  ///< (value, count)
  negate_if_bit1,  ///< (value, count)
  select_by_bit0,  ///< (if even, if odd, count)
  sfu_sin,
  sfu_cos,
};

/// The name of a step that rounds to a count. Error analysis knows it by that.
constexpr std::string_view kCountName = "count";

struct Step {
  Operation operation;
  std::array<Operand, 3> operands;
  std::string_view name;     ///< A string literal. Steps may share it.
  std::string_view comment;  ///< A string literal; it stands above the step in source text.
};

struct Program {
  Type type = Type::f32;
  Rounding rounding = Rounding::rn;
  std::vector<Step> steps;
  std::vector<Operand> results;
};

int operand_count(Operation operation);

/// Appends steps to a program. A step that is asked for twice is made once, and one that is
/// trivial or unused is not made at all.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(Type type, Rounding rounding = Rounding::rn);

  [[nodiscard]] Type type() const { return program_.type; }
  [[nodiscard]] Rounding rounding() const { return program_.rounding; }

  /// Explains the next step.
  void comment(std::string_view text) { comment_ = text; }

  Operand input(std::string_view name);
  Operand step(std::string_view name, Operation operation, Operand a, Operand b = {},
               Operand c = {});
  Operand add(std::string_view name, Operand a, Operand b);
  Operand mul(std::string_view name, Operand a, Operand b);

  /// Rounds to nearest whatever the program says, as reductions must.
  Operand fma(std::string_view name, Operand a, Operand b, Operand c);

  /// Rounds as the program says.
  Operand directed_fma(std::string_view name, Operand a, Operand b, Operand c);

  [[nodiscard]] Program finish(std::vector<Operand> results) const;

 private:
  [[nodiscard]] bool is_product(const Operand& value) const;

  Program program_;
  std::string_view comment_;
};

Cost cost_of(const Program& program);

}  // namespace polytrig::kernels
