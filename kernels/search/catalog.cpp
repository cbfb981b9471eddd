#include "kernels/search/catalog.hpp"

#include "kernels/families/direct.hpp"
#include "kernels/families/periodic.hpp"

namespace polytrig::kernels {
namespace {

/// Across more turns than this, a reduction costs less than the terms that it saves.
constexpr double kMaxUnreducedTurns = 2;

/// A degree alone asks for the textbook function: reduction to half a turn, where that is needed.
std::optional<Period> chosen_period(const Goal& goal, const FunctionSpec& spec) {
  if (goal.reduction || !goal.degree) return goal.reduction;
  const bool reduced = extent(spec) <= round_to(turn_length(spec.unit) / 2, spec.type);
  return reduced ? Period::none : Period::full;
}

void add_recipes(const Goal& goal, const Setting& setting, const Reduction& reduction,
                 std::vector<Recipe>& recipes) {
  const FunctionSpec& spec = setting.subject;
  const Period period = reduction.period;
  if (goal.target == CodeTarget::cuda && !goal.degree && setting.arithmetic == Type::f32 &&
      goal.rounding == Rounding::rn && period <= Period::full) {
    recipes.push_back({reduction, Scheme::sfu});
  }
  if (period == Period::none && extent(spec) > kMaxUnreducedTurns * turn_length(spec.unit)) {
    return;
  }
  for (const Scheme scheme : {Scheme::free, Scheme::fixed_leading, Scheme::fixed_cube}) {
    if (scheme == Scheme::fixed_cube && spec.unit != Unit::radians) continue;
    recipes.push_back({reduction, scheme});
    if (has_cosine(spec) && period != Period::quarter) recipes.push_back({reduction, scheme, true});
    if (!has_sine(spec) && period == Period::half) {
      recipes.push_back({{period, reduction.parts, true}, scheme});
    }
  }
  // For halves and in a widened program, more precision is cheaper than compensation.
  if (period == Period::quarter && setting.arithmetic == spec.type && spec.type != Type::f16x2) {
    recipes.push_back({{period, reduction.parts, false, true}, Scheme::compensated});
  }
}

}  // namespace

std::vector<ProgramForm> forms_for(const Goal& goal, const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  if (!is_trigonometric(spec)) return direct_forms(setting);

  const std::optional<Period> chosen = chosen_period(goal, spec);
  std::vector<Recipe> recipes;
  for (const Period period : {Period::none, Period::full, Period::half, Period::quarter}) {
    if (chosen.value_or(period) != period ||
        !reaches(period, spec.unit, setting.arithmetic, extent(spec))) {
      continue;
    }
    const int max_parts = spec.unit == Unit::radians && period != Period::none ? 3 : 1;
    for (int parts = 1; parts <= max_parts; ++parts) {
      add_recipes(goal, setting, {period, parts}, recipes);
    }
  }

  std::vector<ProgramForm> forms;
  forms.reserve(recipes.size());
  for (const Recipe& recipe : recipes) forms.push_back(periodic_form(setting, recipe));
  if (!goal.degree && chosen.value_or(Period::none) == Period::none &&
      spec.hi - spec.lo <= kMaxUnreducedTurns * turn_length(spec.unit) && spec.lo != -spec.hi) {
    std::ranges::move(direct_forms(setting), std::back_inserter(forms));
  }
  return forms;
}

}  // namespace polytrig::kernels
