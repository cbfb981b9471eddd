#include "kernels/families/forms.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "kernels/families/cancellation.hpp"
#include "kernels/families/composite.hpp"
#include "kernels/families/direct.hpp"
#include "kernels/families/family.hpp"
#include "kernels/families/flat_tails.hpp"
#include "polytrig/expression.hpp"

namespace polytrig::kernels {
namespace {

/// Whether one polynomial could compete with a named function's reduction.
bool is_short_range(const FunctionSpec& spec) {
  const FunctionSpec finite = finite_part(spec);
  const bool whole = !takes_every_input(spec) && finite.lo == spec.lo && finite.hi == spec.hi;
  return whole && spec.hi - spec.lo <= std::max({16.0, 3 * spec.lo, -3 * spec.hi});
}

/// Whether the function turns more often than any polynomial that is tried, by more than the budget
/// each time. The inputs are evenly spaced both as numbers and as bit patterns.
bool turns_too_often(const Setting& setting, const Expression& function) {
  constexpr int kInputs = 512, kMaxTurns = 40;
  const FunctionSpec& spec = setting.subject;
  const auto ordinal = [&](double x) { return static_cast<double>(ordinal_of(x, spec.type)); };
  std::vector<double> inputs;
  for (int i = 1; i < kInputs; ++i) {
    const double share = 1.0 * i / kInputs;
    inputs.push_back(std::lerp(spec.lo, spec.hi, share));
    inputs.push_back(
        value_at(std::llround(std::lerp(ordinal(spec.lo), ordinal(spec.hi), share)), spec.type));
  }
  std::ranges::sort(inputs);
  int turns = 0;
  double extreme = function.precise(inputs[0]).hi, direction = 1;
  for (const double x : inputs) {
    const double value = function.precise(x).hi, gain = direction * (value - extreme);
    const bool has_turned =
        -gain > 4 * setting.tolerance * (setting.relative ? std::abs(extreme) : 1);
    if (has_turned) direction = -direction;
    if (has_turned || gain > 0) extreme = value;
    turns += int{has_turned};
  }
  return turns > kMaxTurns;
}

/// Whether its size varies far more than any polynomial could follow to a relative error.
bool spans_too_many_octaves(const Setting& setting, const Expression& function) {
  constexpr int kInputs = 31;
  constexpr double kMaxSpan = 0x1p100;
  double least = INFINITY, most = 0;
  for (int i = 0; i <= kInputs && setting.relative; ++i) {
    const double x = std::lerp(setting.subject.lo, setting.subject.hi, (i + 0.5) / (kInputs + 1));
    const double size = std::abs(function.precise(x).hi);
    if (size > 0) least = std::min(least, size);
    most = std::max(most, size);
  }
  return most > kMaxSpan * least;
}

/// Whether it dies away toward an end that is far from 0, as GELU does. To keep a relative error
/// there, the terms of a polynomial would have to cancel by more bits than they have to spare.
bool has_vanishing_tail(const Setting& setting, const Expression& function) {
  constexpr double kMaxFall = 0x1p30;
  if (!setting.relative) return false;
  const auto input = [&](double share) {
    return std::lerp(setting.subject.lo, setting.subject.hi, share);
  };
  const auto size = [&](double share) { return std::abs(function.precise(input(share)).hi); };
  const double most = std::max({size(0.125), size(0.5), size(0.875)});
  const auto vanishes = [&](double inner, double outer) {
    return std::abs(input(outer)) > std::abs(input(inner)) && size(outer) < size(inner) &&
           kMaxFall * size(inner) < most;
  };
  return vanishes(0.1, 0.05) || vanishes(0.9, 0.95);
}

/// Fits are slowest where they are of no use, so these are not made if other forms exist.
bool is_beyond_one_fit(const Setting& setting) {
  const Expression function(formulas_of(setting.subject)[0]);
  return spans_too_many_octaves(setting, function) || has_vanishing_tail(setting, function) ||
         turns_too_often(setting, function);
}

/// The forms that are more than one polynomial or rational on the whole range.
std::vector<ProgramForm> structured_forms(Setting setting) {
  const Family* family = equivalent_family(setting.subject);
  if (family != nullptr && family->phases.empty()) {
    setting.subject.function = family->name;
    return family->forms != nullptr ? family->forms(setting) : std::vector<ProgramForm>();
  }
  std::vector<ProgramForm> forms = flat_tail_forms(setting);
  std::ranges::move(composite_forms(setting), std::back_inserter(forms));
  if (setting.relative) std::ranges::move(power_of_two_forms(setting), std::back_inserter(forms));
  return forms;
}

}  // namespace

std::vector<ProgramForm> forms_for(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  if (is_sinusoid(spec)) return family_of(spec).forms(setting);
  std::vector<ProgramForm> forms;
  const auto add = [&](std::vector<ProgramForm> more) {
    std::ranges::move(more, std::back_inserter(forms));
  };
  // Halves have only sums and products. With a degree, an expression is one polynomial.
  const bool is_plain = setting.arithmetic == Type::f16x2 || (setting.degree && !is_named(spec));
  std::vector<ProgramForm> structured;
  if (!is_plain) structured = structured_forms(setting);
  if (!is_named(spec) && !structured.empty() && is_beyond_one_fit(setting)) return structured;
  if (family_of(spec).forms == nullptr || (is_short_range(spec) && !takes_pair(spec)))
    add(direct_forms(setting));
  if (!is_plain && !is_named(spec)) add(rational_forms(setting));
  add(std::move(structured));
  return forms;
}

}  // namespace polytrig::kernels
