#include "kernels/families/ratio.hpp"

#include "kernels/families/elementary.hpp"

namespace polytrig::kernels {
namespace {

/// Far more than any quotient's error.
constexpr double kRatioMargin = 1 - 0x1p-20;

/// Whether the SFU could meet a zero, or a number whose reciprocal it flushes or overflows.
bool needs_scaling(const FunctionSpec& spec) {
  const double limit = std::ldexp(1.0, traits(spec.type).max_exponent / 4);
  return extent(spec) > limit || std::max(spec.lo, -spec.hi) < 1 / limit;
}

Operand sfu_ratio(ProgramBuilder& builder, const FunctionSpec& spec, Division division,
                  Operand smaller, Operand larger) {
  Operand n = smaller, d = larger;
  if (needs_scaling(spec)) {
    builder.comment("Scaling is exact. The tiny addend changes only a zero.");
    const Operand scale = builder.step("scale", Operation::normaliser, {.step = larger.step});
    n = builder.mul("n", smaller, scale);
    d = builder.fma("d", larger, scale, constant(spec.type == Type::f32 ? 0x1p-100 : 0x1p-126));
  }
  const Operand t = quotient(builder, "t", division, n, d);
  if (spec.type == Type::f32 && division == Division::quick) {
    const Operand held = builder.step("t", Operation::min_number, t, constant(1));
    if (!takes_every_input(spec)) return held;
    builder.comment("That took the NaN of two infinities for 1. This brings back any other NaN.");
    return builder.fma("t", builder.step("reciprocal", Operation::sfu_rcp, d), constant(0), held);
  }
  if (!takes_every_input(spec)) return t;
  const auto is_infinite = [&](Operand value) {
    return builder.step("infinite", Operation::equal, value, constant(INFINITY));
  };
  const Operand zero = builder.mul("zero", smaller, constant(0));
  const Operand limit = builder.select("limit", is_infinite(smaller), constant(1), zero);
  return builder.select("t", is_infinite(larger), limit, t);
}

Operand ieee_ratio(ProgramBuilder& builder, const FunctionSpec& spec, Operand smaller,
                   Operand larger) {
  Operand t = quotient(builder, "t", Division::ieee, smaller, larger);
  if (takes_every_input(spec)) {
    t = builder.select("t", builder.step("same", Operation::equal, smaller, larger), constant(1),
                       t);
  }
  if (!contains_zero(spec)) return t;
  return builder.select("t", builder.step("zeros", Operation::equal, larger, constant(0)), smaller,
                        t);
}

/// The steps of a program that take its ratio, and how they divide.
struct FoundRatio {
  Ratio ratio;
  Division division;
};

std::optional<FoundRatio> find_ratio(const Program& program, const FunctionSpec& spec) {
  if (std::ranges::count(program.steps, Operation::input, &Step::operation) != 2) return {};
  for (const Division division : {Division::ieee, Division::quick, Division::fine}) {
    // A builder makes no step twice, so appending shows which steps are those of the ratio.
    ProgramBuilder matcher(program.type, program.rounding);
    const Ratio ratio = take_ratio(matcher, spec, division);
    const std::vector<Operand> same = matcher.append(program, {ratio.y, ratio.x});
    const auto own = [&](const Operand& step) {
      return Operand{.step = static_cast<int>(std::ranges::find(same, step) - same.begin())};
    };
    if (own(ratio.t).step < std::ssize(same)) {
      return FoundRatio{{ratio.y, ratio.x, own(ratio.t), own(ratio.steep)}, division};
    }
  }
  return std::nullopt;
}

/// One result of the function of t: the steps after the ratio, with `steep` as given.
std::optional<Operand> result_in_octant(ProgramBuilder& builder, const Program& program,
                                        const Ratio& ratio, bool has_signs, bool steep) {
  const Operand t{.step = 0};
  std::vector<Operand> steps(program.steps.size());
  std::vector<bool> known(steps.size());
  for (int i = 2; i < std::ssize(steps); ++i) {
    const auto& [operation, operands, name, comment] = program.steps[i];
    const auto is_known = [&](const Operand& value) {
      return is_constant(value) || known[value.step];
    };
    const auto value_of = [&](int k) {
      return substituted(program.steps[i].operands.at(k), steps);
    };
    known[i] = true;
    if (i == ratio.t.step) {
      steps[i] = magnitude(t);
    } else if (i == ratio.steep.step) {
      steps[i] = constant(steep ? 1 : 0);
    } else if (operation == Operation::sign_bit && operands[0] == ratio.x) {
      steps[i] = builder.step(name, operation, t);
    } else if (std::ranges::all_of(operands, is_known)) {
      steps[i] = builder.step(name, operation, value_of(0), value_of(1), value_of(2));
    } else {
      known[i] = false;
    }
  }
  Operand result = program.results[0];
  if (is_constant(result) || result != Operand{.step = result.step}) return std::nullopt;
  const Step& last = program.steps[result.step];
  const bool takes_sign = last.operation == Operation::times_sign && last.operands[1] == ratio.y;
  if (takes_sign != has_signs) return std::nullopt;
  if (takes_sign) result = last.operands[0];
  if (is_constant(result) || !known[result.step]) return std::nullopt;
  return substituted(result, steps);
}

}  // namespace

Ratio take_ratio(ProgramBuilder& builder, const FunctionSpec& spec, Division division) {
  const Operand y = builder.input("y"), x = builder.input("x");
  const Operand rise = magnitude(y), run = magnitude(x);
  const Operand steep = builder.less("steep", run, rise);
  const bool single = spec.type == Type::f32;
  const Operand smaller = single ? builder.step("smaller", Operation::min, rise, run)
                                 : magnitude(builder.select("smaller", steep, x, y));
  const Operand larger = single ? builder.step("larger", Operation::max, rise, run)
                                : magnitude(builder.select("larger", steep, y, x));
  return {y, x,
          division == Division::ieee ? ieee_ratio(builder, spec, smaller, larger)
                                     : sfu_ratio(builder, spec, division, smaller, larger),
          steep};
}

Ratio ratio_in(const Program& program, const FunctionSpec& spec) {
  return find_ratio(program, spec).value().ratio;
}

double rounded_ratio(double y, double x, Type type) {
  const auto [smaller, larger] = std::minmax({std::abs(y), std::abs(x)});
  return std::copysign(larger == 0 ? 0 : round_to(smaller / larger, type), x);
}

const Family& ratio_family() {
  // Names are trimmed where they are read, so no request can spell this one.
  static const Family family{
      .name = " atan2",
      .formulas = {"atan(x)", "pi/2-atan(x)"},
      .angle = Angle::result,
      .special_values = [](const FunctionSpec& spec) {
        // The two octants must agree on a diagonal, where a rounded ratio may stand for either.
        std::vector<SpecialValue> values;
        for (const int result : {0, 1}) {
          values.push_back({1, angle_of(0.125, spec.unit, spec.type), result});
          values.push_back({-1, angle_of(0.375, spec.unit, spec.type), result});
        }
        return values;
      }};
  return family;
}

FunctionSpec checked_spec(const FunctionSpec& spec) {
  if (!takes_pair(spec)) return spec;
  FunctionSpec ratio{ratio_family().name, spec.unit, spec.type, -1, 1};
  if (spec.lo > 0) ratio.lo = truncate_to(kRatioMargin * spec.lo / spec.hi, spec.type);
  if (spec.hi < 0) ratio.hi = truncate_to(-kRatioMargin * spec.hi / spec.lo, spec.type);
  // An end at 0 would take in the other zero too, which stands for the other sign of x.
  if (ratio.lo == 0) ratio.lo = value_at(1, spec.type);
  if (ratio.hi == 0) ratio.hi = -value_at(1, spec.type);
  return ratio;
}

std::optional<Program> checked_program(const Program& program, const FunctionSpec& spec) {
  if (!takes_pair(spec)) return program;
  const std::optional<FoundRatio> found = find_ratio(program, spec);
  if (!found) return std::nullopt;
  ProgramBuilder builder(program.type, program.rounding);
  builder.input("t");
  const auto flat = result_in_octant(builder, program, found->ratio, spec.lo <= 0, false);
  const auto steep = result_in_octant(builder, program, found->ratio, spec.lo <= 0, true);
  if (!flat || !steep) return std::nullopt;
  Program of_ratio = builder.finish({*flat, *steep});
  of_ratio.ratio_error = error_before_rounding(found->division, program.type);
  return of_ratio;
}

}  // namespace polytrig::kernels
