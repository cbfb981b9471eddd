#include "kernels/proof/cell.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "kernels/families/family.hpp"

namespace polytrig::kernels::proof {
namespace {

using remez::Precision;
using remez::Real;

/// At kExactBits, sums of doubles and of multiples of a quarter turn of kQuarterBits are exact.
/// The rounding of that quarter turn then moves no angle by as much as 2^kLog2QuarterError.
constexpr int kQuarterBits = 1200, kExactBits = 1400, kLog2QuarterError = -1120;

/// Within so many inputs of a multiple of a quarter turn, it matters which angles are inputs.
constexpr double kNearbyInputs = 4096;

Real quarter_turn(Unit unit) {
  if (unit != Unit::radians) return turn_length(unit) / 4;
  const Precision precision(kQuarterBits);
  return ldexp(Real::of(mpfr_const_pi), -1);
}

Real residue(const Real& value, const Real& modulus) {
  const Real rest = Real::of(mpfr_fmod, value, modulus);
  return rest < 0 ? rest + modulus : rest;
}

Real floor_of_quotient(const Real& value, const Real& modulus) {
  return (value - residue(value, modulus)) / modulus;
}

/// Adds the cell to `cells`, unless it holds no input. Beside a zero of a sine, the relative error
/// depends on how close an input comes. So the end of [lo, hi] that is nearer to 0 first moves to
/// the nearest input in any of the cell's turns.
void add_cell(const FunctionSpec& spec, Cell cell, std::vector<Cell>& cells) {
  if (cell.lo > cell.hi) return;
  const bool negative = cell.lo < 0;
  double& inner = negative ? cell.hi : cell.lo;
  const auto fewest_quarters =
      static_cast<double>(std::max(cell.quarters, -cell.quarters - 4 * cell.more_turns));
  const double grid = spacing((fewest_quarters - 0.5625) * turn_length(spec.unit) / 4, spec.type);
  if (cell.quarters != 0 && std::abs(inner) < kNearbyInputs * grid) {
    const Precision precision(kExactBits);
    const Real sign = negative ? -1 : 1, margin = ldexp(Real(1), kLog2QuarterError);
    const Real quarter = sign * quarter_turn(spec.unit), from = sign * inner - margin;
    const Real gap =
        least_residue(-(from + quarter * cell.quarters), -4 * quarter, grid, cell.more_turns + 1);
    const double nearest = mpfr_get_d((from + gap - margin).get(), MPFR_RNDD);
    if (nearest > std::abs(inner)) inner = negative ? -nearest : nearest;
  }
  if (cell.lo <= cell.hi) cells.push_back(cell);
}

/// Adds the negative part of [lo, hi], its zero and its positive part.
void add_by_sign(const FunctionSpec& spec, const Cell& cell, std::vector<Cell>& cells) {
  const double least = value_at(1, cell.quarters == 0 ? spec.type : Type::f64);
  for (const auto& [lo, hi] : {std::pair(-HUGE_VAL, -least), {0, 0}, {least, HUGE_VAL}}) {
    add_cell(spec, {std::max(cell.lo, lo), std::min(cell.hi, hi), cell.quarters, cell.more_turns},
             cells);
  }
}

}  // namespace

Real least_residue(Real start, Real step, Real modulus, Real count) {
  start = residue(start, modulus);
  step = residue(step, modulus);
  Real least = start;
  while (count > 1 && step != 0) {
    // The residues rise or fall in runs. The lowest ends of those runs are a shorter sequence of
    // the same kind, whose modulus is this one's step.
    const Real last = start + step * (count - 1);
    const bool rising = 2 * step <= modulus;
    const Real stride = rising ? step : modulus - step;
    least = std::min(least, residue(last, modulus));
    count = rising ? floor_of_quotient(last, modulus)
                   : -floor_of_quotient(start - stride * count, modulus);
    if (count < 1) break;
    start = residue(rising ? start - modulus : start, stride);
    step = residue(rising ? -modulus : modulus, stride);
    modulus = stride;
    least = std::min(least, start);
  }
  return least;
}

Cell cell_at(const FunctionSpec& spec, double x) {
  if (!is_periodic(spec)) return {x, x};
  const Precision precision(kExactBits);
  const Real quarter = quarter_turn(spec.unit), quarters = round(x / quarter);
  if (quarters == 0) return {x, x};
  const Real u = x - quarters * quarter;
  const Real margin = spec.unit == Unit::radians ? ldexp(Real(1), kLog2QuarterError) : Real(0);
  return {mpfr_get_d((u - margin).get(), MPFR_RNDD), mpfr_get_d((u + margin).get(), MPFR_RNDU),
          static_cast<std::int64_t>(static_cast<double>(quarters))};
}

std::vector<Cell> cells_of(const FunctionSpec& spec) {
  const Cell first = cell_at(spec, spec.lo), last = cell_at(spec, spec.hi);
  std::vector<Cell> cells;
  if (first.quarters == last.quarters) {
    add_by_sign(spec, {first.lo, last.hi, first.quarters}, cells);
    return cells;
  }
  const double eighth = value_at(
      ordinal_of(round_to(turn_length(spec.unit) / 8, spec.type), spec.type) + 1, spec.type);
  add_by_sign(spec, {first.lo, eighth, first.quarters}, cells);
  add_by_sign(spec, {-eighth, last.hi, last.quarters}, cells);
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  using Run = std::pair<std::int64_t, std::int64_t>;
  for (const auto& [least, most] : {Run(-kMost, -1), Run(0, 0), Run(1, kMost)}) {
    const std::int64_t from = std::max(first.quarters + 1, least);
    const std::int64_t to = std::min(last.quarters - 1, most);
    for (std::int64_t quarters = from; quarters <= std::min(to, from + 3); ++quarters) {
      add_by_sign(spec, {-eighth, eighth, quarters, (to - quarters) / 4}, cells);
    }
  }
  return cells;
}

double input_near(const FunctionSpec& spec, const Cell& cell) {
  const Precision precision(kExactBits);
  const std::int64_t farthest = cell.quarters + (cell.quarters > 0 ? 4 * cell.more_turns : 0);
  const Real x = centred(cell).centre + (farthest == 0 ? 0 : farthest * quarter_turn(spec.unit));
  return std::clamp(round_to(static_cast<double>(x), spec.type), spec.lo, spec.hi);
}

std::optional<std::vector<Cell>> split_interval(const FunctionSpec& spec, const Cell& cell) {
  // Counting numbers halves the exponent's range first, and then the significand's.
  const bool holds_inputs = cell.quarters == 0;
  const Type type = holds_inputs ? spec.type : Type::f64;
  const std::int64_t lo = ordinal_of(cell.lo, type), hi = ordinal_of(cell.hi, type);
  if (hi - lo < (holds_inputs ? 1 : 2)) return std::nullopt;
  const std::int64_t middle = std::midpoint(lo, hi);
  Cell left = cell, right = cell;
  left.hi = value_at(middle, type);
  right.lo = value_at(holds_inputs ? middle + 1 : middle, type);
  std::vector<Cell> parts;
  for (const Cell& part : {left, right}) add_cell(spec, part, parts);
  return parts;
}

std::vector<Cell> split_turns(const FunctionSpec& spec, const Cell& cell) {
  Cell left = cell, right = cell;
  left.more_turns = cell.more_turns / 2;
  right.quarters += 4 * (left.more_turns + 1);
  right.more_turns -= left.more_turns + 1;
  std::vector<Cell> parts;
  for (const Cell& part : {left, right}) add_cell(spec, part, parts);
  return parts;
}

Centred centred(const Cell& cell) {
  if (cell.lo == cell.hi) return {cell.lo};
  const double centre = std::midpoint(cell.lo, cell.hi);
  return {centre, std::nextafter(std::max(cell.hi - centre, centre - cell.lo), HUGE_VAL)};
}

Model input_model(const FunctionSpec& spec, const Cell& cell) {
  const auto [centre, radius] = centred(cell);
  Model x = model_of(Ball(centre));
  if (radius > 0) x.terms.emplace_back(radius);
  if (cell.quarters == 0) return x;
  const Ball quarter = spec.unit == Unit::radians ? Ball::of(remez::arb_const_pi) / 2
                                                  : Ball(turn_length(spec.unit) / 4);
  x.drift = quarter * static_cast<double>(2 * cell.more_turns);
  x.terms[0] = x.terms[0] + quarter * static_cast<double>(cell.quarters + 2 * cell.more_turns);
  return x;
}

}  // namespace polytrig::kernels::proof
