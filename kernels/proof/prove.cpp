#include "kernels/proof/prove.hpp"

#include <algorithm>
#include <cfloat>
#include <queue>
#include <utility>

#include "kernels/families/ratio.hpp"
#include "kernels/proof/execute.hpp"
#include "kernels/proof/true_value.hpp"
#include "kernels/verify/samples.hpp"

namespace polytrig::kernels {
namespace proof {
namespace {

/// A reduction cancels up to 110 bits, so cells away from 0 need more precision.
constexpr int kBits = 128, kBitsForReduction = 256;

/// After so many splits, any bound is taken that keeps the budget and is within twice the peak.
constexpr int kUsualSplits = 1500;

/// Every so often, the highest cell is followed down to a single input, to find a narrow peak.
constexpr int kSplitsBetweenDives = 256;

Size error_bound(const Computed& result, const Model& truth, Type type, ErrorMetric metric) {
  // The last rounding is taken apart, since it is known to be half an ULP of the result.
  Model error = result.model - truth;
  const Size last =
      result.last_rounding < 0 ? 0 : std::abs(std::exchange(error.noise[result.last_rounding], 0));
  const Size absolute = span_of(error).most();
  if (metric == ErrorMetric::absolute || absolute == HUGE_VALL) return absolute + last;

  const Size least = span_of(truth).least();
  const Size scale = std::max(least, std::ldexp(1.0L, traits(type).min_exponent));
  Size relative = absolute / scale;
  if (least > 0) {
    // Near a root, the error is nearly a multiple of the true value.
    const Size ratio = span_of(error.terms[0]).hi / span_of(truth.terms[0]).hi;
    const Model rest = error - truth * model_of(exact_ball(ratio));
    relative = std::min(relative, std::abs(ratio) + span_of(rest).most() / scale);
  }
  const Size unit_roundoff = std::ldexp(1.0L, -traits(type).precision);
  if (metric == ErrorMetric::relative) {
    return relative + std::min(last / scale, unit_roundoff * (1 + relative));
  }
  const Size ulp = spacing_at(least / kOutward, type);
  const Size ulps = std::min(absolute / ulp, relative / unit_roundoff);
  // A value that strays above a power of two by less than an ULP is rounded back to that power.
  return ulps + std::min(last / ulp, ulps < 1 ? 0.5L : relative < 0.5 ? 1 : HUGE_VALL);
}

/// As sweep::ratio_slack, at its largest on the cell.
Size ratio_slack_on(const Cell& cell, const FunctionSpec& spec, double ratio_error) {
  const Span t{cell.lo, cell.hi};
  const Size underflow = ratio_error > 0 ? spacing_at(0, spec.type) : 0;
  const Size distance = ratio_error * t.most() + spacing_at(t.most(), spec.type) / 2 + underflow;
  const Size in_unit = turn_length(spec.unit) / turn_length(Unit::radians);
  return distance * (1 + 0x1p-15L) * in_unit / (1 + t.least() * t.least());
}

/// Where errors are bounded. The rounded ratio of two doubles can pass 1 by its last bits.
FunctionSpec proved_domain(const FunctionSpec& whole) {
  FunctionSpec spec = finite_part(checked_spec(whole));
  const double beyond_one = 1 + 4 * spacing(1, spec.type);
  if (is_of_ratio(spec) && spec.lo == -1) spec.lo = -beyond_one;
  if (is_of_ratio(spec) && spec.hi == 1) spec.hi = beyond_one;
  return spec;
}

/// The bounds of one program in one metric.
class Bounder {
 public:
  Bounder(const Program& program, const FunctionSpec& spec, ErrorMetric metric)
      : program_(checked_program(program, spec).value()),
        spec_(proved_domain(spec)),
        metric_(metric),
        truth_(spec_) {}

  [[nodiscard]] const FunctionSpec& domain() const { return spec_; }

  Size on(const Cell& cell) {
    const remez::Precision precision(cell.quarters == 0 ? kBits : kBitsForReduction);
    const std::vector<Outcome> outcomes = execute(program_, spec_, cell);
    if (outcomes.empty()) return HUGE_VALL;
    Size bound = 0;
    for (int r = 0; r < std::ssize(program_.results); ++r) {
      Model truth = truth_.on(cell, r);
      if (program_.ratio_error) truth.slack += ratio_slack_on(cell, spec_, *program_.ratio_error);
      for (const Outcome& outcome : outcomes) {
        bound = std::max(bound, error_bound(outcome[r], truth, spec_.type, metric_));
      }
    }
    return bound * kOutward;
  }

  /// Raises the peak to the bound at `x`.
  void probe(double x) {
    const Size bound = on(cell_at(spec_, x));
    if (bound <= peak_) return;
    peak_ = bound;
    peak_input_ = x;
  }

  void probe_sample() {
    constexpr std::size_t kInputs = 128;
    for (const double x : {spec_.lo, spec_.hi}) probe(x);
    for (const double x : random_inputs(spec_, kInputs, 0)) probe(x);
  }

  /// The parts of a cell, or nothing if it is as small as can be. Its turns are divided only when
  /// a narrower interval would gain little.
  std::optional<std::vector<Cell>> split(const Cell& cell, Size bound, double tolerance) {
    std::optional<std::vector<Cell>> parts = split_interval(spec_, cell);
    if (cell.more_turns == 0) return parts;
    const double centre = centred(cell).centre;
    const Size narrowest = on({centre, centre, cell.quarters, cell.more_turns});
    return parts && narrowest * (1 + tolerance / 2) < bound ? parts : split_turns(spec_, cell);
  }

  [[nodiscard]] Size peak() const { return peak_; }
  [[nodiscard]] double peak_input() const { return peak_input_; }

 private:
  Program program_;
  FunctionSpec spec_;
  ErrorMetric metric_;
  TrueValue truth_;
  Size peak_ = -1;
  double peak_input_ = 0;
};

struct BoundedCell {
  Size bound;
  int order;  ///< Breaks ties, so that every standard library takes the cells in the same order.
  Cell cell;

  bool operator<(const BoundedCell& other) const {
    return std::pair(bound, order) < std::pair(other.bound, other.order);
  }
};

/// Where the true value is 0, a count of ULPs can pass every double. It then stays at the largest.
double rounded_upward(Size bound) {
  if (bound > DBL_MAX) return bound == HUGE_VALL ? HUGE_VAL : DBL_MAX;
  const auto nearest = static_cast<double>(bound);
  return nearest < bound ? std::nextafter(nearest, HUGE_VAL) : nearest;
}

}  // namespace
}  // namespace proof

bool can_prove(const Program& program, const FunctionSpec& spec) {
  const double reach = is_periodic(spec) ? 0x1p48 * turn_length(spec.unit) : DBL_MAX;
  const std::optional<Program> checked = checked_program(program, spec);
  return checked && std::ranges::count(checked->steps, Operation::input, &Step::operation) == 1 &&
         (program.type == Type::f64 || cost_of(program).sfu_operations == 0) &&
         spec.lo <= spec.hi && extent(finite_part(spec)) <= reach;
}

ErrorProof prove_error(const Program& program, const FunctionSpec& spec, const ErrorBudget& budget,
                       double tolerance, ProofEffort effort) {
  using namespace proof;
  Bounder bounder(program, spec, budget.metric);
  bounder.probe_sample();
  std::priority_queue<BoundedCell> cells;
  int made = 0;
  for (const Cell& cell : cells_of(bounder.domain())) cells.push({bounder.on(cell), ++made, cell});
  Size indivisible = 0;  // The highest bound of a cell that could not be split.

  const auto is_settled = [&](Size bound, int splits) {
    const Size peak = std::max(bounder.peak(), indivisible);
    const Size allowed = peak * (splits < kUsualSplits ? 1 + tolerance : 2);
    return peak > budget.limit || bound <= std::min<Size>(allowed, budget.limit);
  };
  int next_dive = 0;
  for (int splits = 0; splits < static_cast<int>(effort) && !cells.empty();) {
    std::optional<BoundedCell> highest = cells.top();
    if (is_settled(highest->bound, splits)) break;
    cells.pop();
    const bool dives = splits >= next_dive;
    while (highest) {
      const BoundedCell parent = *std::exchange(highest, std::nullopt);
      ++splits;
      if (parent.bound < HUGE_VALL || dives)
        bounder.probe(input_near(bounder.domain(), parent.cell));
      const auto parts = bounder.split(parent.cell, parent.bound, tolerance);
      if (!parts) indivisible = std::max(indivisible, parent.bound);
      for (const Cell& cell : parts.value_or(std::vector<Cell>())) {
        BoundedCell part{std::min(bounder.on(cell), parent.bound), ++made, cell};
        if (!dives || is_settled(part.bound, splits)) {
          cells.push(part);
        } else if (highest) {
          cells.push(std::min(*highest, part));
          highest = std::max(*highest, part);
        } else {
          highest = part;
        }
      }
    }
    if (dives) next_dive = splits + kSplitsBetweenDives;
  }
  return {rounded_upward(std::max(cells.empty() ? 0 : cells.top().bound, indivisible)),
          {rounded_upward(bounder.peak()), bounder.peak_input()}};
}

WorstCase estimate_peak(const Program& program, const FunctionSpec& spec, ErrorMetric metric) {
  proof::Bounder bounder(program, spec, metric);
  bounder.probe_sample();
  return {proof::rounded_upward(bounder.peak()), bounder.peak_input()};
}

}  // namespace polytrig::kernels
