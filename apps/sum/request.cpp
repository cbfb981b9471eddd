#include "apps/sum/request.hpp"

#include <fmt/format.h>

#include <array>

#include "polytrig/error.hpp"
#include "polytrig/fourier_sum.h"

namespace polytrig::apps::sum {

Options definition_options(Definition& definition) {
  const auto read_sign = [&definition](const std::string& text) {
    field(definition.sign).read(text == "+" || text == "-" ? text + "1" : text);
    if (definition.sign != 1 && definition.sign != -1) throw InputError("it must be +1 or -1");
  };
  const auto read_unit = [&definition](const std::string& text) {
    const bool in_turns = position_of_spelling(text, std::array{"turns", "radians"}, "unit") == 0;
    definition.unit = in_turns ? Unit::turns : Unit::radians;
  };
  return {
      {"sign", "S", Field{&definition.sign, read_sign, {fmt::format("{:+}", definition.sign)}},
       "the sign of the exponent, +1 or -1", Limits{-1, 1, true}},
      {"unit", "turns|radians",
       Field{&definition.unit, read_unit, {definition.unit == Unit::turns ? "turns" : "radians"}},
       "of the phase x.k; with radians the exponent has no factor 2 pi"},
      {"adjoint", "", field(definition.is_adjoint),
       "sum over x, with the opposite sign: w has the leading shape of x, and the result that of "
       "k"},
  };
}

Options accuracy_options(Request& request) {
  return {
      {"tolerance", "T", field(request.tolerance),
       "the relative L2 error that each column may have, from 1e-12 to 1e-2", Limits{1e-12, 1e-2}},
      {"method", "M", field(request.method),
       "for experiments: use this method whatever its error, and not the one that the tolerance "
       "chooses"},
  };
}

Option check_option(Request& request) {
  const auto read = [&request](const std::string& text) {
    request.check = mriq::parse_check(text);
  };
  return {
      "check", "auto|full|sample|none", Field{&request.check, read},
      "which outputs to compare with a float64 sum; auto, the default, takes all if that is quick"};
}

Options recipe_options(Recipe& recipe) {
  constexpr Limits kCount = {1, 1 << 27, true};
  return {
      {"voxels", "N", field(recipe.voxels), "the rows of x", kCount},
      {"samples", "N", field(recipe.samples), "the rows of k", kCount},
      {"terms", "N", field(recipe.terms), "the columns of x and k",
       Limits{1, POLYTRIG_MAX_TERMS, true}},
      {"columns", "N", field(recipe.columns), "the columns of w", Limits{1, 1 << 24, true}},
      {"turns", "T", field(recipe.phase_turns), "the bound on the phases", Limits{0, 0x1p39}},
      {"double", "", field(recipe.is_double), "make the arrays float64 and complex128"},
      {"seed", "N", field(recipe.seed), "of the random numbers", Limits{0, 1 << 30, true}},
  };
}

}  // namespace polytrig::apps::sum
