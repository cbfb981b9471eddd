#include "kernels/proof/true_value.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/families/ratio.hpp"
#include "polytrig/expression.hpp"

namespace polytrig::kernels::proof {
namespace {

/// A model that is this accurate, relative to its value, is not improved.
constexpr Size kAccurateEnough = 0x1p-72L;

/// Tells a value of 0 from the least double.
constexpr int kBitsAtZero = 1400;

Size uncertainty(const Model& model) {
  const Span constant = span_of(model.terms[0] - remez::lower_end(model.terms[0]));
  return model.slack + constant.most();
}

bool is_accurate(const Model& model) {
  return uncertainty(model) <= kAccurateEnough * span_of(model.terms[0]).least();
}

}  // namespace

TrueValue::TrueValue(const FunctionSpec& spec)
    : quadrants_(is_periodic(spec)   ? 4
                 : is_of_ratio(spec) ? 2
                                     : 1) {
  for (int result = 0; result < result_count(spec); ++result) {
    for (int quadrant = 0; quadrant < quadrants_; ++quadrant) {
      remez::Formula formula;
      const int node = remez::parse(formula_in_quadrant(spec, result, quadrant), formula);
      functions_.push_back({remez::Encloser(formula, node), node});
    }
  }
  if (is_named(spec)) return;
  const Expression expression(spec.function);
  for (const double x : {spec.lo, std::clamp(0.0, spec.lo, spec.hi), spec.hi}) {
    const auto [hi, lo] = expression.precise(x);
    if (std::isfinite(hi)) limits_[x] = model_of(Ball(hi) + lo);
  }
}

/// Taylor's polynomial about the centre, with Lagrange's remainder. At a kink or a cusp there is
/// none, and the span of the values takes its place.
Model TrueValue::taylor_model(Enclosed& function, const Cell& cell, int terms,
                              const remez::Encloser::Zeros* zeros) {
  const auto series_on = [&](double lo, double hi) {
    zeros != nullptr ? function.encloser.enclose(lo, hi, terms + 1, *zeros)
                     : function.encloser.enclose(lo, hi, terms + 1);
    return function.encloser.series(function.node);
  };
  const auto [centre, radius] = centred(cell);
  const remez::Series on_cell = series_on(cell.lo, cell.hi);
  Model values = on_cell.terms() > 0 ? model_of(on_cell[0]) : unbounded();
  if (radius == 0 || on_cell.terms() <= terms) return values;

  const remez::Series at_centre = series_on(centre, centre);
  Model taylor{.terms = {}};
  Ball power = 1;
  for (int k = 0; k < terms; ++k, power = power * radius)
    taylor.terms.push_back(at_centre[k] * power);
  taylor.slack = span_of(on_cell[terms] * power).most();
  return uncertainty(taylor) < uncertainty(values) ? taylor : values;
}

Model TrueValue::on(const Cell& cell, int result) {
  const std::int64_t quadrant =
      quadrants_ == 2 ? int{cell.hi < 0} : cell.quarters & (quadrants_ - 1);
  Enclosed& function = functions_[result * quadrants_ + quadrant];
  Model best = unbounded();
  const auto is_accurate_with = [&](int terms, const remez::Encloser::Zeros* zeros = nullptr) {
    Model model = taylor_model(function, cell, terms, zeros);
    if (uncertainty(model) < uncertainty(best)) best = std::move(model);
    return is_accurate(best);
  };
  const bool narrow = cell.hi - cell.lo < 0x1p-24;
  if ((narrow && is_accurate_with(3)) || is_accurate_with(kModelDegree + 1) || quadrants_ > 1) {
    return best;
  }
  if (cell.lo == cell.hi) {
    const remez::Precision precision(kBitsAtZero);
    // At a removable singularity, the function's value is its limit.
    if (!is_accurate_with(1) && best.slack == HUGE_VALL) {
      is_accurate_with(1, &function.encloser.zeros_at(cell.lo));
    }
    // x*log(x) has no series at 0 to take a limit from. It has the value that every check gives it.
    if (best.slack == HUGE_VALL && limits_.contains(cell.lo)) return limits_.at(cell.lo);
  } else if (std::max(-cell.lo, cell.hi) < 0.25) {
    // Dividing out the zeros at 0 removes the cancellation of such functions as sin(x)/x.
    const remez::Encloser::Zeros& zeros = function.encloser.zeros_at(0);
    if (zeros.is_exact) is_accurate_with(kModelDegree + 1, &zeros);
  }
  // In a tail, as of log(1 + exp(x)), the expression itself cancels more bits than were used.
  const double centre = centred(cell).centre;
  if (cell.lo != cell.hi && !is_accurate(best) &&
      !is_accurate(taylor_model(function, {centre, centre}, 1, nullptr))) {
    const remez::Precision precision(kBitsAtZero);
    is_accurate_with(kModelDegree + 1);
  }
  return best;
}

}  // namespace polytrig::kernels::proof
