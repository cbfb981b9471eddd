// log and log2: the exponent plus a polynomial for the significand, or the SFU's logarithm.
#include <fmt/format.h>

#include <numbers>

#include "kernels/families/elementary.hpp"

namespace polytrig::kernels {
namespace {

/// The least significands that balance the two sides of 1: near 2/3 for a polynomial in m - 1, and
/// near the root of 1/2 for one in (m - 1) / (m + 1). They are short, so a double's low word is 0.
constexpr double kLeastForDifference = 0x1.56p-1, kLeastForQuotient = 0x1.6ap-1;

/// The logarithm of 2.
double log_of_two(const Setting& setting) {
  return setting.subject.function == "log2" ? 1 : round_to(std::numbers::ln2, setting.arithmetic);
}

/// As a part of an expression with an absolute budget, the logarithm of a number that is not normal
/// often need only be very negative.
bool is_lenient(const Setting& setting) { return setting.nested && !setting.relative; }

bool meets_subnormals(const Setting& setting) {
  const double least = std::max(setting.subject.lo, value_at(1, setting.subject.type));
  return !is_lenient(setting) && least < std::ldexp(1.0, traits(setting.arithmetic).min_exponent);
}

/// The logarithm of a number that is not subnormal, as `steps` finds it, less `lift` octaves.
/// `tiny` says whether to subtract them.
struct Lifted {
  Operand x;
  std::optional<Operand> tiny;
  double octaves = 0;

  /// A logarithm to base 2 of the lifted x, made that of the argument.
  Operand lowered(ProgramBuilder& builder, Operand logarithm) const {
    return tiny ? builder.step("k", Operation::add_if, *tiny, logarithm, constant(-octaves))
                : logarithm;
  }
};

Lifted lifted(ProgramBuilder& builder, const Setting& setting, Operand x) {
  // A proof follows the exponent of normal numbers only.
  constexpr double kLeastProvedArgument = 0x1p-1000;
  if (is_lenient(setting) && setting.subject.lo < kLeastProvedArgument &&
      setting.arithmetic == Type::f64) {
    return {at_least(builder, "normal", x, constant(kLeastProvedArgument))};
  }
  if (!meets_subnormals(setting)) return {x};
  const auto [precision, least, most] = traits(setting.arithmetic);
  const Operand tiny = builder.less("tiny", x, constant(std::ldexp(1.0, least)));
  return {builder.step("normal", Operation::mul_if, tiny, x, constant(std::ldexp(1.0, precision))),
          tiny, static_cast<double>(precision)};
}

Operand with_special_logarithms(ProgramBuilder& builder, const Setting& setting, Operand x,
                                Operand value) {
  const FunctionSpec& spec = setting.subject;
  if (is_lenient(setting)) return value;
  if (takes_every_input(spec)) {
    value = builder.select("result", builder.less("finite", x, constant(INFINITY)), value, x);
  }
  if (spec.lo <= 0) {
    value = builder.select("result", builder.step("zero", Operation::equal, x, constant(0)),
                           constant(-INFINITY), value);
  }
  if (spec.lo >= 0) return value;
  return builder.select("result", builder.less("negative", x, constant(0)), constant(NAN), value);
}

/// `of_significand` gives the logarithm of m. Without `least`, m is x itself.
ProgramForm logarithm_form(const Setting& setting, const std::string& description,
                           const Approximand& approximand, std::optional<double> least,
                           const Steps& of_significand) {
  return make_form(
      setting, (least ? "exponent and " : "") + description, {approximand},
      [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        if (!least) return of_significand(builder, x, polynomials);
        const Lifted normal = lifted(builder, setting, x);
        const Operand k = normal.lowered(
            builder, builder.step("k", Operation::exponent, normal.x, constant(*least)));
        const Operand m = builder.step("m", Operation::significand, normal.x, constant(*least));
        const Operand part = of_significand(builder, m, polynomials);
        const Operand whole = builder.mul("whole", k, constant(log_of_two(setting)));
        return with_special_logarithms(builder, setting, x, builder.fused_add("sum", part, whole));
      });
}

/// Polynomials in t = m - 1, for m from `lo` to `hi`. The second is a correction to t, whose
/// rounding errors then count for less.
void add_difference_forms(const Setting& setting, double lo, double hi, std::optional<double> least,
                          std::vector<ProgramForm>& forms) {
  const std::string quotient = setting.subject.function + "(1+x)/x";
  Approximand plain{.function = quotient,
                    .lo = lo - 1,
                    .hi = hi - 1,
                    .weight = setting.relative ? fmt::format("1/({})", quotient) : "x"};
  if (!setting.relative) {
    plain = {setting.subject.function + "(1+x)", lo - 1, hi - 1, 1};
  }
  const auto difference = [](ProgramBuilder& builder, Operand m) {
    return builder.add("t", m, constant(-1));
  };
  forms.push_back(logarithm_form(setting, "x - 1", plain, least,
                                 [=](ProgramBuilder& builder, Operand m, Polynomials p) {
                                   const Operand t = difference(builder, m);
                                   return builder.mul("p", horner(builder, "p", p[0], 0, t), t);
                                 }));
  if (!setting.relative) return;
  Approximand correction = plain;
  correction.function += "-1";
  forms.push_back(logarithm_form(setting, "x - 1, corrected", correction, least,
                                 [=](ProgramBuilder& builder, Operand m, Polynomials p) {
                                   const Operand t = difference(builder, m);
                                   return builder.fma("p", horner(builder, "p", p[0], 0, t), t, t);
                                 }));
}

/// An odd polynomial in s = (m - 1) / (m + 1), which needs under half the terms.
ProgramForm quotient_logarithm(const Setting& setting, Division division) {
  const double reach = (1 - kLeastForQuotient) / (1 + kLeastForQuotient);
  const std::string formula = setting.subject.function + "((1+x)/(1-x))";
  return logarithm_form(setting, "(x - 1) / (x + 1)" + describe(division),
                        odd_approximands(setting, formula, reach, false)[0], kLeastForQuotient,
                        [=](ProgramBuilder& builder, Operand m, Polynomials p) {
                          const Operand below = builder.add("below", m, constant(-1));
                          const Operand above = builder.add("above", m, constant(1));
                          return evaluate(builder, "p", p[0],
                                          quotient(builder, "s", division, below, above));
                        });
}

/// The SFU has the special values itself.
ProgramForm sfu_logarithm(const Setting& setting) {
  return make_form(setting, "SFU", {}, [=](ProgramBuilder& builder, Operand x, Polynomials) {
    const Lifted normal = lifted(builder, setting, x);
    const Operand octaves = builder.step("octaves", Operation::sfu_log2, normal.x);
    return builder.mul("result", normal.lowered(builder, octaves), constant(log_of_two(setting)));
  });
}

std::vector<ProgramForm> logarithm_forms(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  std::vector<ProgramForm> forms;
  if (has_sfu_functions(setting)) forms.push_back(sfu_logarithm(setting));
  // From 1/2 on, x - 1 is exact. The range of a part of an expression has a margin.
  if (spec.lo >= 0.5 && spec.hi <= (setting.nested ? 2.0625 : 2))
    add_difference_forms(setting, spec.lo, spec.hi, {}, forms);
  add_difference_forms(setting, kLeastForDifference, 2 * kLeastForDifference, kLeastForDifference,
                       forms);
  for (const Division division : divisions_for(setting)) {
    if (setting.arithmetic == Type::f64) forms.push_back(quotient_logarithm(setting, division));
  }
  Setting strict = setting;
  strict.nested = false;
  if (is_lenient(setting) && meets_subnormals(strict)) {
    std::ranges::move(logarithm_forms(strict), std::back_inserter(forms));
  }
  return forms;
}

std::vector<SpecialValue> logarithm_special_values(const FunctionSpec& spec) {
  std::vector<SpecialValue> values = {
      {1, 0}, {0.0, -INFINITY}, {-0.0, -INFINITY}, {INFINITY, INFINITY}, {-INFINITY, NAN}};
  const auto [precision, least, most] = traits(spec.type);
  for (int n = least + 1 - precision; n <= most && spec.function == "log2"; ++n) {
    if (n != 0) values.push_back({std::ldexp(1.0, n), static_cast<double>(n)});
  }
  return values;
}

Family logarithm_family(const std::string& name, std::vector<Rival> rivals) {
  return {.name = name,
          .formulas = {name + "(x)"},
          .library = {name},
          .rivals = std::move(rivals),
          .needs_range = false,
          .domain = [](const FunctionSpec& spec) { return Domain{.lo = value_at(1, spec.type)}; },
          .special_values = logarithm_special_values,
          .forms = logarithm_forms};
}

}  // namespace

Family log_family() {
  return logarithm_family("log", {{"logf", Type::f32, {24}, 1},
                                  {"__logf", Type::f32, {5, 1}, 3, 3.6e-7},
                                  {"log", Type::f64, {53, 1, 0, 27}, 1}});
}

Family log2_family() {
  return logarithm_family("log2", {{"log2f", Type::f32, {28}, 1},
                                   {"__log2f", Type::f32, {4, 1}, 2, 0x1p-22},
                                   {"log2", Type::f64, {55, 1, 0, 29}, 1}});
}

}  // namespace polytrig::kernels
