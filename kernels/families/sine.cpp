// sin, cos and sincos: their records, and which reductions and schemes the search tries for them.
#include "kernels/families/direct.hpp"
#include "kernels/families/fallback.hpp"
#include "kernels/families/family.hpp"
#include "kernels/families/periodic.hpp"

namespace polytrig::kernels {
namespace {

/// Across more turns than this, a reduction costs less than the terms that it saves.
constexpr double kMaxUnreducedTurns = 2;

/// A degree alone asks for the textbook function: reduction to half a turn, where that is needed.
std::optional<Period> chosen_period(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  if (setting.reduction || !setting.degree) return setting.reduction;
  const bool reduced = extent(spec) <= round_to(turn_length(spec.unit) / 2, spec.type);
  return reduced ? Period::none : Period::full;
}

void add_recipes(const Setting& setting, const Reduction& reduction, std::vector<Recipe>& recipes) {
  const FunctionSpec& spec = setting.subject;
  const Period period = reduction.period;
  if (setting.tries_sfu && !setting.degree && setting.arithmetic == Type::f32 &&
      setting.rounding == Rounding::rn && period <= Period::full) {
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

std::vector<ProgramForm> sinusoid_forms(const Setting& setting) {
  const FunctionSpec& spec = setting.subject;
  const std::optional<Period> chosen = chosen_period(setting);
  std::vector<Recipe> recipes;
  for (const Period period : {Period::none, Period::full, Period::half, Period::quarter}) {
    if (chosen.value_or(period) != period ||
        !reaches(period, spec.unit, setting.arithmetic, extent(spec))) {
      continue;
    }
    const int max_parts = spec.unit == Unit::radians && period != Period::none ? 3 : 1;
    for (int parts = 1; parts <= max_parts; ++parts) {
      add_recipes(setting, {period, parts}, recipes);
    }
  }

  // As a part of an expression, the plainest scheme that suits the budget is enough.
  std::erase_if(recipes, [&](const Recipe& recipe) {
    const Scheme plainest = setting.relative ? Scheme::fixed_leading : Scheme::free;
    return setting.nested && recipe.scheme != Scheme::sfu &&
           (recipe.scheme != plainest || recipe.folds_cosine ||
            recipe.reduction.period == Period::quarter || recipe.reduction.period == Period::full);
  });

  std::vector<ProgramForm> forms;
  forms.reserve(recipes.size());
  for (const Recipe& recipe : recipes) forms.push_back(periodic_form(setting, recipe));
  // With a degree, a lone polynomial must have that degree's parity, and serves one result only.
  std::erase_if(forms, [&](const ProgramForm& form) {
    return setting.degree && form.approximands.size() == 1 &&
           (form.approximands[0].first_power != *setting.degree % 2 || result_count(spec) == 2);
  });
  if (!setting.degree && !setting.nested && chosen.value_or(Period::none) == Period::none &&
      spec.hi - spec.lo <= kMaxUnreducedTurns * turn_length(spec.unit) && spec.lo != -spec.hi) {
    std::ranges::move(direct_forms(setting), std::back_inserter(forms));
  }
  return forms;
}

std::vector<SpecialValue> sinusoid_special_values(const FunctionSpec& spec) {
  std::vector<SpecialValue> values;
  for (int r = 0; r < result_count(spec); ++r) {
    const bool sine = family_of(spec).phases[r] == 0;
    const auto at_zero = sine ? &Properties::keeps_zero : &Properties::cosine_of_zero_is_one;
    for (const double sign : {1.0, -1.0}) {
      values.push_back({sign * 0, sine ? sign * 0 : 1, r, at_zero});
      values.push_back({sign * INFINITY, NAN, r});
    }
  }
  return values;
}

/// A phase of 0 is the sine and 1 the cosine.
Family sinusoid_family(const std::string& name, const std::vector<int>& phases) {
  Family family{.name = name,
                .angle = Angle::argument,
                .phases = phases,
                .needs_range = false,
                .special_values = sinusoid_special_values,
                .hard_inputs = near_quarter_turns,
                .forms = sinusoid_forms,
                .fallback = sinusoid_fallback};
  for (const int phase : phases) {
    family.formulas.push_back(family.library.emplace_back(phase == 0 ? "sin" : "cos") + "(x)");
  }
  return family;
}

}  // namespace

Family sin_family() { return sinusoid_family("sin", {0}); }
Family cos_family() { return sinusoid_family("cos", {1}); }
Family sincos_family() { return sinusoid_family("sincos", {0, 1}); }

}  // namespace polytrig::kernels
