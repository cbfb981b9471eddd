#include "kernels/families/reduction.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <tuple>

namespace polytrig::kernels {
namespace {

double period_turns(Period period) {
  if (period == Period::full) return 1;
  return period == Period::half ? 0.5 : 0.25;
}

double period_length(Period period, Unit unit) { return period_turns(period) * turn_length(unit); }

/// Remembered, since tuning assembles a program thousands of times.
const std::vector<double>& period_parts(const Reduction& reduction, Unit unit, Type type) {
  thread_local std::map<std::tuple<Period, int, Unit, Type>, std::vector<double>> known;
  std::vector<double>& parts = known[{reduction.period, reduction.parts, unit, type}];
  if (parts.empty()) {
    parts = turn_parts(period_turns(reduction.period), unit, type, reduction.parts);
  }
  return parts;
}

/// Where the period is a power of two, a scaled magic constant rounds x itself.
ReducedAngle reduce_by_sums(ProgramBuilder& builder, Operand x, double magic) {
  const Operand count = builder.add(kCountName, x, constant(magic));
  const Operand whole = builder.add("whole", count, constant(-magic));
  return {builder.add("r", x, -whole), count};
}

/// angle - n * parts[1] - n * parts[2], by an exact product and Dekker's exact sum.
ReducedAngle subtract_tracking_error(ProgramBuilder& builder, const ReducedAngle& first, Operand n,
                                     const std::vector<double>& parts) {
  const Operand product = builder.fma("product", n, constant(parts[1]), constant(0));
  const Operand product_rest = builder.fma("rest", n, constant(parts[1]), -product);
  const Operand angle = builder.add("r", first.angle, -product);
  Operand excess = builder.add("excess", product, -builder.add("taken", first.angle, -angle));
  excess = builder.add("excess", excess, product_rest);
  if (parts.size() > 2) excess = builder.fma("excess", n, constant(parts[2]), excess);
  return {angle, first.count, excess};
}

}  // namespace

double magic_constant(Type type) { return std::ldexp(1.5, traits(type).precision - 1); }

ReducedAngle reduce(ProgramBuilder& builder, Operand x, Unit unit, const Reduction& reduction,
                    int count_bias) {
  if (reduction.period == Period::none) return {x};
  const double magic = magic_constant(builder.type()) + count_bias;
  const double length = period_length(reduction.period, unit);
  builder.comment("Adding a constant whose last bit is one period rounds to whole periods.");
  if ((unit == Unit::turns || unit == Unit::half_turns) && !reduction.offset) {
    return reduce_by_sums(builder, x, magic * length);
  }

  const Operand reciprocal = constant(round_to(1 / length, builder.type()));
  const Operand count =
      reduction.offset
          ? builder.add(kCountName, builder.fma("periods", x, reciprocal, constant(0.5)),
                        constant(magic))
          : builder.fma(kCountName, x, reciprocal, constant(magic));
  Operand n = builder.add("n", count, constant(-magic));
  if (reduction.offset) n = builder.add("n", n, constant(-0.5));

  const std::vector<double>& parts = period_parts(reduction, unit, builder.type());
  ReducedAngle reduced{builder.fma("r", n, constant(-parts[0]), x), count};
  if (reduction.tracks_error && parts.size() > 1) {
    return subtract_tracking_error(builder, reduced, n, parts);
  }
  for (std::size_t i = 1; i < parts.size(); ++i) {
    reduced.angle = builder.fma("r", n, constant(-parts[i]), reduced.angle);
  }
  return reduced;
}

bool reaches(Period period, Unit unit, Type type, double extent) {
  return period == Period::none ||
         extent / period_length(period, unit) <= magic_constant(type) / 3 - 2;
}

double reduced_bound(const Reduction& reduction, Unit unit, Type type, double extent) {
  if (reduction.period == Period::none) return extent;
  const double length = period_length(reduction.period, unit);
  const bool exact = unit == Unit::turns || unit == Unit::half_turns;
  const double reciprocal_error =
      std::abs(std::fma(round_to(1 / length, type), length, -1)) + (exact ? 0 : 0x1p-54);
  const double offset_error = reduction.offset ? spacing(extent / length + 0.5, type) / 2 : 0;
  return length * (0.5 + offset_error) + extent * reciprocal_error;
}

ReducedAngle to_radians(ProgramBuilder& builder, const ReducedAngle& reduced, Unit unit,
                        std::optional<Operand> rest) {
  if (unit == Unit::radians) return reduced;
  const std::vector<double> parts = radian_parts(unit, builder.type());
  const Operand scale = constant(parts[0]);
  builder.comment("To radians, keeping the rounding error.");
  Operand small = builder.mul("low", reduced.angle, constant(parts[1]));
  if (rest) small = builder.fma("low", *rest, scale, small);
  const Operand angle = builder.fma("r", reduced.angle, scale, small);
  Operand excess = builder.fma("excess", -reduced.angle, scale, angle);
  excess = rest ? builder.add("excess", excess, -small)
                : builder.fma("excess", -reduced.angle, constant(parts[1]), excess);
  return {angle, reduced.count, excess};
}

std::string describe(const Reduction& reduction) {
  constexpr std::array kPeriods = {"no reduction", "full period", "half period", "quarter period"};
  const std::string period = kPeriods.at(static_cast<int>(reduction.period));
  return reduction.parts > 1 ? fmt::format("{} in {} parts", period, reduction.parts) : period;
}

}  // namespace polytrig::kernels
