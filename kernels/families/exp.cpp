// exp and exp2: 2^n times a polynomial in what is left of x, or the SFU's exponential.
#include <fmt/format.h>

#include <numbers>

#include "kernels/families/elementary.hpp"
#include "kernels/families/reduction.hpp"
#include "polytrig/expression.hpp"

namespace polytrig::kernels {
namespace {

bool is_binary_exponential(const FunctionSpec& spec) { return spec.function == "exp2"; }

/// The increase of x that doubles the result.
double octave(const FunctionSpec& spec) {
  return is_binary_exponential(spec) ? 1 : std::numbers::ln2;
}

/// A constant as the sum of two numbers of `type`.
std::array<double, 2> split_constant(std::string_view expression, Type type) {
  const auto [hi, lo] = Expression(expression).precise(0);
  return {round_to(hi, type), round_to(hi - round_to(hi, type) + lo, type)};
}

/// What x is held to, and whether 2^n then stays a normal number.
struct Reach {
  double lo, hi;
  bool is_normal;
};

/// First the reach that gives every result down to 0 and up to infinity. If that passes the normal
/// numbers, then also one that stops at them, which is cheaper and may do for the budget.
std::vector<Reach> reaches_for(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  const auto within = [&](double least, double most) {
    const auto end = [&](double x) {
      return std::clamp(x, round_to(least * octave(spec), setting.arithmetic),
                        round_to(most * octave(spec), setting.arithmetic));
    };
    const TypeTraits wide = traits(setting.arithmetic);
    const double lo = end(spec.lo), hi = end(spec.hi);
    return Reach{
        lo, hi,
        lo / octave(spec) >= wide.min_exponent && hi / octave(spec) < wide.max_exponent + 0.4375};
  };
  const auto [precision, least, most] = traits(spec.type);
  const Reach full = within(least - precision - 2, most + 2);
  if (full.is_normal || takes_every_input(spec)) return {full};
  return {within(least + 1, most - 2), full};
}

Operand held_within(ProgramBuilder& builder, const FunctionSpec& spec, const Reach& reach,
                    Operand x) {
  if (reach.lo > spec.lo) x = at_least(builder, "held", x, constant(reach.lo));
  return reach.hi < spec.hi ? at_most(builder, "held", x, constant(reach.hi)) : x;
}

/// Adding to the exponent's bits would lose a NaN, which a product keeps. A caller's sum also takes
/// that product for nothing.
Operand times_power_of_two(ProgramBuilder& builder, const Setting& setting, const Reach& reach,
                           Operand value, Operand count) {
  if (!reach.is_normal) return builder.step("scaled", Operation::ldexp, value, count);
  if (!setting.nested && !takes_every_input(setting.subject)) {
    return builder.step("scaled", Operation::scale, value, count);
  }
  return builder.mul("scaled", value, builder.step("power", Operation::scale, constant(1), count));
}

/// The count, and the whole number n that it stands for, nearest to x * factor.
std::array<Operand, 2> count_octaves(ProgramBuilder& builder, Operand x, double factor) {
  const double magic = magic_constant(builder.type());
  builder.comment("Adding a constant whose last bit is 1 rounds to a whole number of octaves.");
  const Operand count = factor == 1 ? builder.add(kCountName, x, constant(magic))
                                    : builder.fma(kCountName, x, constant(factor), constant(magic));
  return {count, builder.add("n", count, constant(-magic))};
}

/// `parts` says into how many constants the octave is split. With `floors`, r is from 0 to 1, where
/// a polynomial that is exact at 0 errs less than it does from -1/2 to 1/2.
ProgramForm polynomial_exponential(const Setting& setting, const Reach& reach, int parts,
                                   bool floors) {
  const FunctionSpec& spec = setting.subject;
  const Type type = setting.arithmetic;
  const bool binary = is_binary_exponential(spec);
  const double margin = 2 * spacing(std::max({-reach.lo, reach.hi, 1.0}), type);
  const double half = octave(spec) / 2 + margin;
  const Approximand approximand{.function = spec.function + "(x)",
                                .lo = floors ? 0 : -half,
                                .hi = floors ? 1 : half,
                                .fixed = {1},
                                .min_terms = 2,
                                .relative = true};
  const std::array ln2 = binary ? std::array{1.0, 0.0} : split_constant("log(2)", type);
  return make_form(
      setting,
      fmt::format("{} octaves{}", floors ? "whole" : "nearest", parts > 1 ? " in 2 parts" : ""),
      {approximand}, [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        x = held_within(builder, spec, reach, x);
        const auto [count, n] =
            count_octaves(builder, floors ? builder.add("lowered", x, constant(margin - 0.5)) : x,
                          round_to(1 / octave(spec), type));
        Operand r = builder.fma("r", n, constant(-ln2[0]), x);
        if (parts > 1) r = builder.fma("r", n, constant(-ln2[1]), r);
        return times_power_of_two(builder, setting, reach,
                                  evaluate(builder, "p", polynomials[0], r), count);
      });
}

/// With `gradual`, a subnormal result is found 64 octaves higher, where the SFU does not flush it.
ProgramForm sfu_exponential(const Setting& setting, bool gradual) {
  const double factor = round_to(1 / octave(setting.subject), Type::f32);
  return make_form(
      setting, gradual ? "SFU, with subnormal results" : "SFU", {},
      [=](ProgramBuilder& builder, Operand x, Polynomials) {
        Operand octaves = builder.mul("octaves", x, constant(factor));
        if (!gradual) return builder.step("power", Operation::sfu_exp2, octaves);
        const Operand tiny = builder.less("tiny", octaves, constant(-126));
        octaves = builder.step("octaves", Operation::add_if, tiny, octaves, constant(64));
        const Operand power = builder.step("power", Operation::sfu_exp2, octaves);
        return builder.step("power", Operation::mul_if, tiny, power, constant(0x1p-64));
      });
}

/// As CUDA's expf: the SFU gets only the fraction of x / ln 2, which two FMAs find accurately.
ProgramForm reduced_sfu_exponential(const Setting& setting, const Reach& reach) {
  const std::array factor = split_constant("1/log(2)", Type::f32);
  return make_form(setting, "nearest octaves in 2 parts, SFU", {},
                   [=](ProgramBuilder& builder, Operand x, Polynomials) {
                     x = held_within(builder, setting.subject, reach, x);
                     const auto [count, n] = count_octaves(builder, x, factor[0]);
                     const Operand r = builder.fma("r", x, constant(factor[1]),
                                                   builder.fma("r", x, constant(factor[0]), -n));
                     return times_power_of_two(builder, setting, reach,
                                               builder.step("p", Operation::sfu_exp2, r), count);
                   });
}

std::vector<ProgramForm> exponential_forms(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  const bool binary = is_binary_exponential(spec);
  const bool loose = setting.tolerance > 1024 * spacing(1, setting.arithmetic);
  std::vector<ProgramForm> forms;
  if (has_sfu_functions(setting)) {
    forms.push_back(sfu_exponential(setting, false));
    if (spec.lo / octave(spec) < -126) forms.push_back(sfu_exponential(setting, true));
  }
  for (const Reach& reach : reaches_for(setting)) {
    if (binary || loose || !setting.nested) {
      forms.push_back(polynomial_exponential(setting, reach, 1, false));
    }
    if (binary && !setting.nested) forms.push_back(polynomial_exponential(setting, reach, 1, true));
    if (binary || (loose && setting.nested)) continue;
    forms.push_back(polynomial_exponential(setting, reach, 2, false));
    if (has_sfu_functions(setting)) forms.push_back(reduced_sfu_exponential(setting, reach));
  }
  return forms;
}

Domain exponential_domain(const FunctionSpec& spec) {
  const double overflow = (traits(spec.type).max_exponent + 1) * octave(spec);
  const double last = is_binary_exponential(spec)
                          ? value_at(ordinal_of(overflow, spec.type) - 1, spec.type)
                          : truncate_to(overflow, spec.type);
  return {.hi = last, .above = INFINITY};
}

std::vector<SpecialValue> exponential_special_values(const FunctionSpec& spec) {
  std::vector<SpecialValue> values = {{-0.0, 1}, {0.0, 1}, {-INFINITY, 0}, {INFINITY, INFINITY}};
  const auto [precision, least, most] = traits(spec.type);
  for (int n = least + 1 - precision; n <= most && is_binary_exponential(spec); ++n) {
    if (n != 0) values.push_back({static_cast<double>(n), std::ldexp(1.0, n)});
  }
  return values;
}

Family exponential_family(const std::string& name, std::vector<Rival> rivals) {
  return {.name = name,
          .formulas = {name + "(x)"},
          .library = {name},
          .rivals = std::move(rivals),
          .needs_range = false,
          .domain = exponential_domain,
          .special_values = exponential_special_values,
          .forms = exponential_forms};
}

}  // namespace

Family exp_family() {
  return exponential_family("exp", {{"expf", Type::f32, {8, 1}, 2},
                                    {"__expf", Type::f32, {5, 1}, 2, 0, 1.173},
                                    {"exp", Type::f64, {21, 0, 0, 15}, 1}});
}

Family exp2_family() {
  return exponential_family(
      "exp2", {{"exp2f", Type::f32, {4, 1}, 2}, {"exp2", Type::f64, {21, 0, 0, 16}, 1}});
}

}  // namespace polytrig::kernels
