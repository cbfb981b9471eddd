// A program is a list of floating-point operations without branches. A header's source text, its
// operation count and the results that the search judges all come from this one description.
#pragma once

#include <array>
#include <optional>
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
inline bool is_constant(const Operand& value) { return value.step == Operand::kConstant; }
Operand magnitude(Operand value);
Operand operator-(Operand value);

/// A `count` is an integer n plus 1.5 * 2^(precision - 1), the magic constant. The last bits of
/// such a floating-point number are those of n, so they can be tested without a conversion.
enum class Operation {
  input,
  add,
  mul,
  fma,
  directed_fma,    ///< Rounds as Program::rounding says.
  clamp,           ///< To [-1, 1].
  negate_if_bit0,  ///< (value, count)
  negate_if_bit1,  ///< (value, count)
  select_by_bit0,  ///< (if even, if odd, count)
  sfu_sin,
  sfu_cos,
  // The rest are for f32 and f64 only. skeletons/elementary.h.in and sfu.h define them.
  less,  ///< This and the next two give a condition, which is 1 or 0.
  equal,
  sign_bit,
  select,      ///< (condition, if so, if not)
  add_if,      ///< (condition, a, b): a + b, or else a.
  mul_if,      ///< (condition, a, b): a * b, or else a.
  reflect_if,  ///< (condition, a, b): b - a, or else a.
  min,
  max,
  min_number,  ///< Of a number and a NaN, the number.
  times_sign,  ///< (value, sign)
  divide,
  sqrt,
  scale,        ///< (value, count): value * 2^n, where both are normal.
  ldexp,        ///< The same for any result.
  exponent,     ///< (value, the least significand)
  significand,  ///< (value, the least significand)
  normaliser,   ///< A power of two near the reciprocal.
  sfu_rcp,      ///< This and the next three are for f32.
  sfu_exp2,
  sfu_log2,
  sfu_tanh,
  sfu_sqrt,
  sfu_divide,  ///< This and the next are for f64.
  sfu_divide_finely,
};
constexpr int kOperationCount = static_cast<int>(Operation::sfu_divide_finely) + 1;

inline bool is_condition(Operation operation) {
  return operation >= Operation::less && operation <= Operation::sign_bit;
}

struct OperationTraits {
  std::string_view name;  ///< Source text calls polytrig_NAME, or the intrinsic of this name.
  int operands = 0;
  std::array<int, 3> issue_slots = {1, 1, 1};  ///< By Type, as nvcc 13 compiles it for sm_90.
  bool uses_sfu = false;
  int double_operations = 0;  ///< How many of its slots for f64 are arithmetic on doubles.
};

const OperationTraits& traits(Operation operation);

constexpr std::string_view kCountName = "count";

struct Step {
  Operation operation;
  std::array<Operand, 3> operands;
  std::string_view name;     ///< A string literal. Steps may share it.
  std::string_view comment;  ///< A string literal; it stands above the step in source text.
};

/// Source text that computes a program's inputs from the caller's x, for what steps cannot express:
/// tables, loops and wide integers.
struct Prologue {
  std::string definitions;  ///< What the statements need at file scope.
  std::string statements;
  std::string arguments = "(double)x";  ///< The program's inputs, as expressions.
  int issue_slots = 0;                  ///< About as many as the statements take.
};

struct Program {
  Type type = Type::f32;  ///< Of every step.
  Rounding rounding = Rounding::rn;
  std::vector<Step> steps;
  std::vector<Operand> results;
  /// Set where callers do not pass the steps their inputs directly. The argument has this type and
  /// is widened by the prologue, and the results are rounded back to it.
  std::optional<Type> caller_type;
  Prologue prologue;
  /// Set where the input stands for a rounded quotient: that quotient's error_before_rounding.
  std::optional<double> ratio_error;
};

/// Whether any step has an operation from `first` to `last`.
bool has_operation(const Program& program, Operation first, Operation last);

inline int operand_count(Operation operation) { return traits(operation).operands; }

/// Appends steps to a program. A step that is asked for twice is made once, and one that is
/// trivial or unused is not made at all.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(Type type, Rounding rounding = Rounding::rn);

  [[nodiscard]] Type type() const { return program_.type; }
  [[nodiscard]] Rounding rounding() const { return program_.rounding; }

  /// Puts a comment above the next step in the source text.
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

  /// a + b. If either is a product, an FMA takes its factors.
  Operand fused_add(std::string_view name, Operand a, Operand b);

  Operand less(std::string_view name, Operand a, Operand b);
  Operand select(std::string_view name, Operand condition, Operand if_so, Operand if_not);

  /// Appends the steps of another program, with `arguments` for its inputs. Returns what each of
  /// its steps has become.
  std::vector<Operand> append(const Program& program, const std::vector<Operand>& arguments);

  /// Appends a program of one input, and returns its first result.
  Operand call(const Program& program, Operand argument);

  [[nodiscard]] Program finish(std::vector<Operand> results) const;

 private:
  [[nodiscard]] bool is_product(const Operand& value) const;

  Program program_;
  std::string_view comment_;
};

/// `operand`, with `steps[i]` in the place of step i.
Operand substituted(const Operand& operand, const std::vector<Operand>& steps);

/// Of one call, with its conversions but without the prologue's statements.
Cost cost_of(const Program& program);

}  // namespace polytrig::kernels
