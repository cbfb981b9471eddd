#include "kernels/families/elementary.hpp"

#include <map>

namespace polytrig::kernels {
namespace {

/// Two numbers of `type` whose product is very close to so many turns, in radians. Remembered,
/// since tuning assembles a program thousands of times.
std::array<double, 2> angle_factors(double turns, Type type) {
  constexpr int kTrials = 4096;
  thread_local std::map<std::pair<double, Type>, std::array<double, 2>> known;
  const auto [entry, is_new] = known.try_emplace({turns, type});
  if (!is_new) return entry->second;
  const std::vector<double> parts = turn_parts(turns, Unit::radians, Type::f64, 2);
  double least = INFINITY;
  for (int i = 1; i <= kTrials; ++i) {
    const double a = round_to(1 + i / (kTrials + 1.0), type), b = round_to(parts[0] / a, type);
    const double error = std::abs(std::fma(a, b, -parts[0]) - parts[1]);
    if (error < least) entry->second = {a, b};
    least = std::min(least, error);
  }
  return entry->second;
}

}  // namespace

ProgramForm make_form(const Setting& setting, std::string description,
                      std::vector<Approximand> approximands, Steps steps) {
  for (Approximand& approximand : approximands) approximand.type = setting.arithmetic;
  return {std::move(description), std::move(approximands),
          [setting, steps = std::move(steps)](const std::vector<Polynomial>& polynomials) {
            ProgramBuilder builder(setting.arithmetic, setting.rounding);
            const Operand result = steps(builder, builder.input("x"), polynomials);
            return builder.finish({result});
          }};
}

Setting nested_setting(Setting setting, const std::string& function, double lo, double hi) {
  setting.subject = {function, Unit::radians, setting.arithmetic, lo, hi};
  setting.nested = true;
  setting.degree.reset();
  return setting;
}

std::vector<ProgramForm> nested_forms(const Setting& setting, const std::string& name, double lo,
                                      double hi) {
  return family_of({name}).forms(nested_setting(setting, name, lo, hi));
}

Operand call_form(ProgramBuilder& builder, const ProgramForm& form, Polynomials polynomials,
                  Operand argument) {
  const Polynomials own = polynomials.first(form.approximands.size());
  return builder.call(form.assemble({own.begin(), own.end()}), argument);
}

std::vector<Approximand> approximands_with(const ProgramForm& form, Approximand last) {
  std::vector<Approximand> approximands = form.approximands;
  approximands.push_back(std::move(last));
  return approximands;
}

std::vector<Division> divisions_for(const Setting& setting) {
  if (!setting.tries_sfu) return {Division::ieee};
  if (!setting.nested) return {Division::quick, Division::fine, Division::ieee};
  const bool loose =
      setting.tolerance > 8 * error_before_rounding(Division::quick, setting.arithmetic);
  return {loose ? Division::quick : Division::fine};
}

Division likeliest_division(Setting setting) {
  setting.nested = true;
  return divisions_for(setting)[0];
}

Approximand as_rational(Approximand approximand) {
  approximand.rational = true;
  approximand.min_terms = 3;
  return approximand;
}

Operand evaluate_quotient(ProgramBuilder& builder, const Polynomial& polynomial, Operand x,
                          Division division) {
  const Operand numerator = evaluate(builder, "p", polynomial, x);
  if (polynomial.denominator.empty()) return numerator;
  const Polynomial denominator{{.stride = polynomial.approximand.stride}, polynomial.denominator};
  return quotient(builder, "ratio", division, numerator, evaluate(builder, "q", denominator, x));
}

std::vector<Approximand> odd_approximands(const Setting& setting, const std::string& formula,
                                          double hi, bool unit_slope) {
  const Approximand free{.function = formula,
                         .hi = hi,
                         .first_power = 1,
                         .stride = 2,
                         .min_terms = 2,
                         .relative = setting.relative,
                         .type = setting.arithmetic};
  if (!unit_slope || (setting.nested && !setting.relative)) return {free};
  Approximand fixed = free;
  fixed.fixed = {1};
  if (setting.nested) return {fixed};
  return {free, fixed};
}

std::string describe_leading_term(const Approximand& approximand) {
  return approximand.fixed.empty() ? "" : ", fixed leading term";
}

Operand with_sign_of(ProgramBuilder& builder, const FunctionSpec& spec, Operand value, Operand x) {
  if (spec.lo > 0) return value;
  return spec.hi < 0 ? -value : builder.step("result", Operation::times_sign, value, x);
}

double angle_of(double turns, Unit unit, Type type) {
  return round_to(turns * turn_length(unit), type);
}

Operand turns_less(ProgramBuilder& builder, double turns, Unit unit, Operand value) {
  if (unit != Unit::radians) {
    return builder.fused_add("angle", constant(turns * turn_length(unit)), -value);
  }
  const auto [a, b] = angle_factors(turns, builder.type());
  return builder.fma("angle", constant(a), constant(b), -value);
}

std::vector<SpecialValue> odd_special_values(double limit) {
  return {{0.0, 0.0}, {-0.0, -0.0}, {INFINITY, limit}, {-INFINITY, -limit}};
}

}  // namespace polytrig::kernels
