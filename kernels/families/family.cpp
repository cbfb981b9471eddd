#include "kernels/families/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/families/ratio.hpp"
#include "kernels/families/terms.hpp"
#include "remez/expression/tokens.hpp"

namespace polytrig::kernels {

const Family& family_of(const FunctionSpec& spec) {
  static const Family expressions;
  if (is_of_ratio(spec)) return ratio_family();
  const auto named = std::ranges::find(named_families(), spec.function, &Family::name);
  return named == named_families().end() ? expressions : *named;
}

const Family* equivalent_family(const FunctionSpec& spec) {
  if (is_named(spec)) return &family_of(spec);
  const std::vector<Term> terms = terms_of(spec.function);
  if (terms.size() != 2 || terms[1].op != remez::Op::call) return nullptr;
  const FunctionSpec named{std::string(terms[1].function->name)};
  return is_named(named) ? &family_of(named) : nullptr;
}

std::optional<ResultBound> natural_bound(const FunctionSpec& spec) {
  if (const Family* family = equivalent_family(spec)) return family->bound;
  if (terms_of(spec.function) == terms_of("1/(1+exp(-x))")) return ResultBound{0, 1};
  return std::nullopt;
}

FunctionSpec finite_part(FunctionSpec spec) {
  const auto domain_of = family_of(spec).domain;
  const Domain domain = domain_of != nullptr ? domain_of(spec) : Domain{};
  spec.lo = std::max({spec.lo, domain.lo, -largest_finite(spec.type)});
  spec.hi = std::min({spec.hi, domain.hi, largest_finite(spec.type)});
  return spec;
}

double fixed_value(const FunctionSpec& spec, double x) {
  if (std::isnan(x)) return NAN;
  if (x == 0 || std::isinf(x)) {
    for (const SpecialValue& special : special_values_of(spec)) {
      if (is_same_number(special.x, x)) return special.value;
    }
  }
  const Domain domain = family_of(spec).domain(spec);
  return x < domain.lo ? domain.below : domain.above;
}

std::vector<SpecialValue> special_values_of(const FunctionSpec& spec) {
  const auto list = family_of(spec).special_values;
  std::vector<SpecialValue> values = list != nullptr ? list(spec) : std::vector<SpecialValue>();
  const auto is_outside = [&](double x) {
    return !takes_every_input(spec) && !(x >= spec.lo && x <= spec.hi);
  };
  std::erase_if(values, [&, pair = takes_pair(spec)](const SpecialValue& special) {
    return is_outside(special.x) || (pair && is_outside(special.second));
  });
  return values;
}

std::string in_unit(const std::string& radians, Unit unit) {
  if (unit == Unit::radians) return radians;
  return fmt::format("({})/{}", radians, radians_expression(unit));
}

int result_count(const FunctionSpec& spec) {
  return std::max(static_cast<int>(family_of(spec).formulas.size()), 1);
}

std::vector<std::string> formulas_of(const FunctionSpec& spec) {
  if (!is_named(spec)) return {spec.function};
  std::vector<std::string> formulas = family_of(spec).formulas;
  for (std::string& formula : formulas) {
    if (is_periodic(spec)) formula = with_x_as(formula, radians_expression(spec.unit) + "*x");
    if (family_of(spec).angle == Angle::result) formula = in_unit(formula, spec.unit);
  }
  return formulas;
}

std::string formula_in_quadrant(const FunctionSpec& spec, int result, int quadrant) {
  if (is_of_ratio(spec) && result == 0 && quadrant == 1) return in_unit("pi+atan(x)", spec.unit);
  if (is_periodic(spec) && !is_sinusoid(spec) && quadrant % 2 == 1) {
    return family_of(spec).odd_quadrant_formula;
  }
  if (!is_sinusoid(spec)) return formulas_of(spec).at(result);
  constexpr std::array kSines = {"sin(x)", "cos(x)", "-sin(x)", "-cos(x)"};
  return with_x_as(kSines.at((family_of(spec).phases.at(result) + quadrant) % 4),
                   radians_expression(spec.unit) + "*x");
}

std::string with_x_as(const std::string& formula, const std::string& replacement) {
  std::string text;
  for (const remez::Token& token : remez::tokenize(formula)) {
    text += token.text == "x" ? "(" + replacement + ")" : " " + token.text;
  }
  return text;
}

}  // namespace polytrig::kernels
