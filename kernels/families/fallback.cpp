#include "kernels/families/fallback.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/embedded.hpp"
#include "kernels/families/periodic.hpp"
#include "kernels/program/emit.hpp"

namespace polytrig::kernels {
namespace {

/// Floats share a turn factor in groups of 16 exponents. Their product with it is then below 2^49,
/// within the reach of a double's magic constant.
constexpr int kExponentsInGroup = 16;
constexpr double kLargestProduct = 0x1p49;

/// The count ignores the factor's low part, so the reduced angle can pass 1/8 turn by 2^-12.
constexpr double kIntervalMargin = 1 + 0x1p-8;

/// A period that is split into three doubles reduces up to this many turns at full accuracy.
constexpr double kReachOfDoublesInTurns = 0x1p42;

/// Where the fast path of a function for every input ends. It is a power of two, by Unit, that
/// costs a short reduction little accuracy. For f32 radians it passes sinf's own, 105615.
double fast_limit(const FunctionSpec& spec) {
  constexpr std::array<std::array<double, 4>, 3> kLimits = {{{0x1p5, 0x1p6, 0x1p7, 0x1p11},
                                                             {0x1p17, 0x1p19, 0x1p20, 0x1p23},
                                                             {0x1p31, 0x1p42, 0x1p43, 0x1p40}}};
  return kLimits.at(static_cast<int>(spec.type)).at(static_cast<int>(spec.unit));
}

Recipe fallback_recipe(Type type) {
  return {.reduction = {Period::quarter, type == Type::f16x2 ? 3 : 1},
          .scheme = type == Type::f64 ? Scheme::compensated : Scheme::fixed_leading};
}

std::vector<Polynomial> accurate_polynomials(const ProgramForm& form, double accuracy) {
  constexpr int kMaxTerms = 8;  // Enough for 2^-58 on an eighth of a turn.
  std::vector<Polynomial> polynomials;
  for (Approximand approximand : form.approximands) {
    approximand.hi *= kIntervalMargin;
    int terms = approximand.min_terms + 1;
    Polynomial polynomial = fit_polynomial(approximand, terms);
    while (polynomial.fit_error > accuracy && terms < kMaxTerms) {
      polynomial = fit_polynomial(approximand, ++terms);
    }
    polynomials.push_back(polynomial);
  }
  return polynomials;
}

/// x * (high + low) turns, to the nearest quarter.
ReducedAngle reduce_product(ProgramBuilder& builder, int bias) {
  const Operand x = builder.input("x");
  const Operand high = builder.input("high");
  const Operand low = builder.input("low");
  const double magic = (magic_constant(Type::f64) + bias) / 4;
  const Operand count = builder.fma(kCountName, x, high, constant(magic));
  const Operand whole = builder.add("whole", count, constant(-magic));
  return {builder.fma("r", x, low, builder.fma("r", x, high, -whole)), count};
}

/// What polytrig_payne_hanek returns.
ReducedAngle take_reduced_turns(ProgramBuilder& builder) {
  const Operand count = builder.input(kCountName);
  const Operand high = builder.input("high");
  return to_radians(builder, {high, count}, Unit::turns, builder.input("low"));
}

Prologue prologue_with_turn_factor(Unit unit) {
  const bool radians = unit == Unit::radians;
  std::string rows;
  for (int biased = 0; biased < 256; biased += kExponentsInGroup) {
    const TurnFactor factor = turn_factor(unit, biased - 150);
    rows += radians ? fmt::format("      {}, {},\n", literal(factor.high / 4, Type::f64),
                                  literal(factor.low / 4, Type::f64))
                    : fmt::format("      {},\n", literal(factor.high, Type::f64));
  }
  // With an index as wide as the elements, g++ vectorises a loop over large inputs.
  return {.statements =
              fmt::format("  // For each 16 exponents, a factor that drops whole turns from x.\n"
                          "  static const double factors[] = {{\n{}  }};\n"
                          "  const long long row = (long long)(polytrig_bitsf(x) >> 27 & 15u);\n",
                          rows),
          .arguments = radians ? "(double)x, factors[2 * row], factors[2 * row + 1]"
                               : "(double)x * factors[row]",
          .issue_slots = 5};
}

Prologue prologue_with_payne_hanek(const FunctionSpec& spec) {
  std::vector<std::uint32_t> words = two_over_pi_words(37);
  words.insert(words.begin(), 3, 0);
  std::string rows;
  for (auto row = words.begin(); row != words.end(); row += 5) {
    rows += fmt::format("      0x{:08x}u,\n", fmt::join(row, row + 5, "u, 0x"));
  }
  return {.definitions = embedded_files().at("kernels/families/skeletons/payne_hanek.h"),
          .statements =
              fmt::format("  static const unsigned two_over_pi[] = {{\n{}  }};\n"
                          "  double count, high, low;\n"
                          "  polytrig_payne_hanek(x, two_over_pi, {}u, &count, &high, &low);\n",
                          rows, count_bias(spec, fallback_recipe(Type::f64))),
          .arguments = "count, high, low",
          .issue_slots = 90};
}

/// The part of the fallback that follows its exact reduction.
Program fallback_program(const FunctionSpec& spec, double accuracy) {
  const bool half = spec.type == Type::f16x2;
  const bool in_turns = spec.unit == Unit::radians && !half;
  const double reach = half ? largest_finite(Type::f16x2) : kLargestProduct;
  const Setting setting{
      .subject = {spec.function, in_turns ? Unit::turns : spec.unit, spec.type, -reach, reach},
      .arithmetic = half ? Type::f32 : Type::f64,
      .relative = true};
  const Recipe recipe = fallback_recipe(spec.type);
  const ProgramForm form = periodic_form(setting, recipe);
  const std::vector<Polynomial> polynomials = accurate_polynomials(
      form, std::max(accuracy, std::ldexp(1.0, -traits(spec.type).precision - 11)));
  if (!in_turns) return form.assemble(polynomials);

  ProgramBuilder builder(Type::f64);
  const ReducedAngle reduced = spec.type == Type::f32
                                   ? reduce_product(builder, count_bias(spec, recipe))
                                   : take_reduced_turns(builder);
  return builder.finish(evaluate_reduced(builder, setting, recipe, reduced, polynomials));
}

Prologue fallback_prologue(const FunctionSpec& spec) {
  if (spec.type == Type::f16x2) return {};  // Halves are small enough to be reduced in floats.
  if (spec.type == Type::f32) return prologue_with_turn_factor(spec.unit);
  if (spec.unit == Unit::radians) return prologue_with_payne_hanek(spec);
  return {.arguments = fmt::format("fmod(x, {:.1f})", turn_length(spec.unit)), .issue_slots = 40};
}

}  // namespace

std::optional<Function> sinusoid_fallback(const FunctionSpec& spec, double accuracy) {
  if (extent(spec) <= kReachOfDoublesInTurns * turn_length(spec.unit)) return std::nullopt;
  Program program = fallback_program(spec, accuracy);
  program.caller_type = spec.type;
  program.prologue = fallback_prologue(spec);
  return Function{.subject = spec, .fallback = program, .fast_limit = fast_limit(spec)};
}

}  // namespace polytrig::kernels
