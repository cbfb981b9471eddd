// atan2: an odd polynomial in the ratio of the smaller argument to the larger, and then reflections
// into the right octant. ratio.hpp says why one sweep of that ratio checks every pair.
#include <fmt/format.h>

#include "kernels/families/elementary.hpp"
#include "kernels/families/ratio.hpp"

namespace polytrig::kernels {
namespace {

/// A weight that rises steeply at 1 all but fixes the polynomial there, and is idle elsewhere.
Approximand pinned_at_one(Approximand approximand) {
  approximand.weight = "max(1,2^-10/(1+2^-24-x))";
  if (approximand.relative) approximand.weight += fmt::format("/({})", approximand.function);
  approximand.relative = false;
  return approximand;
}

/// Sets the first free coefficient so that the rounded value at 1 is `value`. The octants then meet
/// on the diagonals, and the results for two infinities are those of C's table.
Polynomial with_value_at_one(Polynomial polynomial, double value) {
  std::vector<double>& coefficients = polynomial.coefficients;
  const Type type = polynomial.approximand.type;
  const std::size_t fixed = polynomial.approximand.fixed.size();
  const double wanted = value - static_cast<double>(fixed);
  // Where the last sum is a tie that rounds the wrong way, the next coefficient moves a little.
  for (int attempt = 0; attempt < 4; ++attempt) {
    double higher = 0;
    for (std::size_t k = coefficients.size(); --k > fixed;) {
      higher = round_to(higher + coefficients[k], type);
    }
    coefficients[fixed] = round_to(wanted - higher, type);
    if (round_to(coefficients[fixed] + higher, type) == wanted || higher == 0) break;
    double& next = coefficients[fixed + 1];
    next = round_to(next + spacing(next, type), type);
  }
  return polynomial;
}

ProgramForm octant_form(const Setting& setting, const Approximand& approximand, Division division) {
  const auto assemble = [=](const std::vector<Polynomial>& polynomials) {
    const FunctionSpec& spec = setting.subject;
    const auto turns = [&](double count) { return angle_of(count, spec.unit, spec.type); };
    ProgramBuilder builder(spec.type, setting.rounding);
    const auto [y, x, t, steep] = take_ratio(builder, spec, division);
    Operand angle = evaluate(builder, "p", with_value_at_one(polynomials[0], turns(0.125)), t);
    angle = builder.step("angle", Operation::reflect_if, steep, angle, constant(turns(0.25)));
    if (spec.lo <= 0) {
      angle =
          builder.step("angle", Operation::reflect_if, builder.step("left", Operation::sign_bit, x),
                       angle, constant(turns(0.5)));
      angle = builder.step("result", Operation::times_sign, angle, y);
    }
    return builder.finish({angle});
  };
  return {"octants" + describe_leading_term(approximand) + describe(division),
          {pinned_at_one(approximand)},
          assemble};
}

/// Whether the SFU finds the ratio of each pair of --exact as an IEEE quotient would. A selection
/// by that ratio needs to know it.
bool has_exact_ratios(const std::vector<double>& arguments) {
  for (std::size_t i = 0; i + 1 < arguments.size(); i += 2) {
    const auto [smaller, larger] =
        std::minmax({std::abs(arguments[i]), std::abs(arguments[i + 1])});
    int exponent = 0;
    if (smaller != 0 && std::frexp(larger, &exponent) != 0.5) return false;
  }
  return true;
}

std::vector<ProgramForm> octant_forms(const Setting& setting) {
  const Unit unit = setting.subject.unit;
  std::vector<ProgramForm> forms;
  for (const Approximand& approximand :
       odd_approximands(setting, in_unit("atan(x)", unit), 1, unit == Unit::radians)) {
    for (const Division division : divisions_for(setting)) {
      if (division != Division::ieee && !has_exact_ratios(setting.exact)) continue;
      forms.push_back(octant_form(setting, approximand, division));
    }
  }
  return forms;
}

/// C's table, with the least and the largest numbers among those that stand for "any other".
std::vector<SpecialValue> octant_special_values(const FunctionSpec& spec) {
  std::vector<SpecialValue> values;
  const auto add = [&](double y, double x, double turns_if_right, double turns_if_left) {
    for (const double sign : {1.0, -1.0}) {
      for (const auto& [side, turns] : {std::pair(x, turns_if_right), {-x, turns_if_left}}) {
        values.push_back(
            {.x = sign * y, .value = sign * angle_of(turns, spec.unit, spec.type), .second = side});
      }
    }
  };
  for (const double other : {0.0, value_at(1, spec.type), 1.0, largest_finite(spec.type)}) {
    add(0, other, 0, 0.5);
    add(other, INFINITY, 0, 0.5);
    add(INFINITY, other, 0.25, 0.25);
    if (other != 0) add(other, 0, 0.25, 0.25);
  }
  add(INFINITY, INFINITY, 0.125, 0.375);
  for (const double other : {0.0, 1.0, HUGE_VAL, double{NAN}}) {
    add(NAN, other, NAN, NAN);
    add(other, NAN, NAN, NAN);
  }
  return values;
}

}  // namespace

Family atan2_family() {
  return {.name = "atan2",
          .formulas = {"atan(x)"},
          .arguments = {"y", "x"},
          .angle = Angle::result,
          .library = {"atan2"},
          .rivals = {{"atan2f", Type::f32, {39, 2}, 3}, {"atan2", Type::f64, {64, 1, 0, 36}, 2}},
          .needs_range = false,
          .special_values = octant_special_values,
          .forms = octant_forms};
}

}  // namespace polytrig::kernels
