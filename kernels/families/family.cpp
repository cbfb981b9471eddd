#include "kernels/families/family.hpp"

#include <algorithm>
#include <array>

#include "remez/expression/tokens.hpp"

namespace polytrig::kernels {

const Family& family_of(const FunctionSpec& spec) {
  static const Family expressions;
  const auto named = std::ranges::find(named_families(), spec.function, &Family::name);
  return named == named_families().end() ? expressions : *named;
}

int result_count(const FunctionSpec& spec) {
  return std::max(static_cast<int>(family_of(spec).formulas.size()), 1);
}

std::vector<std::string> formulas_of(const FunctionSpec& spec) {
  if (!is_named(spec)) return {spec.function};
  std::vector<std::string> formulas = family_of(spec).formulas;
  for (std::string& formula : formulas) {
    if (is_periodic(spec)) formula = with_x_as(formula, radians_expression(spec.unit) + "*x");
  }
  return formulas;
}

std::string formula_in_quadrant(const FunctionSpec& spec, int result, int quadrant) {
  if (!is_periodic(spec)) return formulas_of(spec).at(result);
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
