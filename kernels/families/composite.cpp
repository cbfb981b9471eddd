#include "kernels/families/composite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "kernels/families/cancellation.hpp"
#include "kernels/families/elementary.hpp"
#include "kernels/families/terms.hpp"
#include "polytrig/expression.hpp"

namespace polytrig::kernels {
namespace {

using remez::Op;

/// Past these, an expression is left to the other forms.
constexpr std::size_t kMaxCalls = 12, kMaxComposedTerms = 256;

/// With more combinations of the calls' forms than this, the calls take their forms in step.
constexpr std::size_t kMaxCombinations = 48;

/// A sampled range is widened by this share of each end, for what lies between the samples.
constexpr double kRangeMargin = 0x1p-8;

bool needs_form(const Term& term) {
  return term.op == Op::call && term.function->name != "abs" && term.function->name != "sqrt";
}

/// One choice of a form for each call, by the index of its term.
using Choice = std::map<int, ProgramForm>;

Operand term_steps(ProgramBuilder& builder, const Term& term, Division division, Operand a,
                   Operand b) {
  switch (term.op) {
    case Op::number:
      return constant(round_to(term.value, builder.type()));
    case Op::negate:
      return -a;
    case Op::add:
      return builder.fused_add("sum", a, b);
    case Op::subtract:
      return builder.fused_add("difference", a, -b);
    case Op::multiply:
      return builder.mul("product", a, b);
    case Op::divide:
      return quotient(builder, "quotient", division, a, b);
    case Op::min:
      return at_most(builder, "lesser", a, b);
    case Op::max:
      return at_least(builder, "greater", a, b);
    default:
      return term.function->name == "abs" ? magnitude(a)
                                          : square_root(builder, "root", division, a);
  }
}

ProgramForm composite_form(const Setting& setting, const std::vector<Term>& terms,
                           const Choice& choice, Division division) {
  std::vector<Approximand> approximands;
  std::vector<std::string> parts;
  for (const auto& [index, form] : choice) {
    approximands.insert(approximands.end(), form.approximands.begin(), form.approximands.end());
    parts.push_back(fmt::format("{} ({})", terms[index].function->name, form.description));
  }
  const std::string description =
      parts.empty() ? "as written" : fmt::format("built on {}", fmt::join(parts, " and "));
  return make_form(
      setting, description + describe(division), approximands,
      [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
        std::vector<Operand> values;
        const auto of = [&](int index) { return index < 0 ? x : values[index]; };
        for (const Term& term : terms) {
          const auto call = choice.find(static_cast<int>(values.size()));
          if (call != choice.end()) {
            values.push_back(call_form(builder, call->second, polynomials, of(term.left)));
            polynomials = polynomials.subspan(call->second.approximands.size());
          } else {
            values.push_back(term.op == Op::x ? x
                                              : term_steps(builder, term, division, of(term.left),
                                                           of(term.right)));
          }
        }
        return values.back();
      });
}

/// The form, with the function's limit in the place of what it gives at 0. A limit other than 0
/// also serves the inputs so close to 0 that their products could underflow.
ProgramForm with_limit_at_zero(const Setting& setting, const ProgramForm& form, double limit) {
  const double nearby = std::sqrt(std::ldexp(1.0, traits(setting.arithmetic).min_exponent));
  return make_form(setting, form.description + ", its limit at 0", form.approximands,
                   [=](ProgramBuilder& builder, Operand x, Polynomials polynomials) {
                     const Operand is_zero =
                         limit == 0 ? builder.step("is_zero", Operation::equal, x, constant(0))
                                    : builder.less("is_zero", magnitude(x), constant(nearby));
                     return builder.select("result", is_zero, constant(limit),
                                           call_form(builder, form, polynomials, x));
                   });
}

std::vector<ProgramForm> forms_of_terms(const Setting& setting, const std::vector<Term>& terms);

/// The forms of a call in an expression, for arguments from `lo` to `hi`.
std::vector<ProgramForm> forms_of_call(Setting setting, const std::string& name, double lo,
                                       double hi) {
  if (is_named({name})) return nested_forms(setting, name, lo, hi);
  setting = nested_setting(setting, name + "(x)", lo, hi);
  if (name == "erfc") return erfc_forms(setting);
  return forms_with_polynomial_near_zero(setting, [](const Setting& outer) {
    return forms_of_terms(outer, terms_of(outer.subject.function));
  });
}

std::vector<ProgramForm> forms_of_terms(const Setting& setting, const std::vector<Term>& terms) {
  if (!why_not_composed(terms).empty()) return {};
  const auto ranges = sampled_ranges(terms, setting.subject);
  const double largest = largest_finite(setting.subject.type);
  std::map<int, std::vector<ProgramForm>> options;
  std::size_t combinations = 1, most = 1;
  for (int i = 0; i < std::ssize(terms); ++i) {
    if (!needs_form(terms[i])) continue;
    const auto [lo, hi] = ranges[terms[i].left];
    const double margin = terms[terms[i].left].op == Op::x ? 0 : kRangeMargin;
    if (!(lo < hi)) return {};
    options[i] = forms_of_call(setting, std::string(terms[i].function->name),
                               std::max(lo - margin * std::abs(lo), -largest),
                               std::min(hi + margin * std::abs(hi), largest));
    if (options[i].empty()) return {};
    combinations *= options[i].size();
    most = std::max(most, options[i].size());
  }

  const bool divides = std::ranges::any_of(terms, [](const Term& term) {
    return term.op == Op::divide || (term.op == Op::call && term.function->name == "sqrt");
  });
  const bool tries_all = combinations <= kMaxCombinations;
  std::vector<ProgramForm> forms;
  for (std::size_t number = 0; number < (tries_all ? combinations : most); ++number) {
    Choice choice;
    for (std::size_t rest = number; const auto& [index, each] : options) {
      choice[index] = each[rest % each.size()];
      if (tries_all) rest /= each.size();
    }
    for (const Division division : divides ? divisions_for(setting) : std::vector{Division::ieee}) {
      forms.push_back(composite_form(setting, terms, choice, division));
    }
  }
  if (!contains_zero(setting.subject)) return forms;
  // A proof cannot follow an infinite step, such as the logarithm in x^2.2.
  const std::vector<double> at_zero = values_of_terms(terms, 0);
  const bool is_unprovable =
      setting.subject.type == Type::f64 &&
      std::ranges::any_of(at_zero, [](double value) { return std::isinf(value); });
  if (!std::isnan(at_zero.back()) && !is_unprovable) return forms;
  const double limit =
      round_to(Expression(setting.subject.function).precise(0).hi, setting.arithmetic);
  for (std::size_t i = 0, count = forms.size(); i < count && std::isfinite(limit); ++i) {
    forms.push_back(with_limit_at_zero(setting, forms[i], limit));
  }
  return forms;
}

}  // namespace

std::string why_not_composed(const std::vector<Term>& terms) {
  if (terms.empty()) return "gamma has no form of its own";
  if (terms.size() > kMaxComposedTerms) {
    return fmt::format("the expression has more than {} steps", kMaxComposedTerms);
  }
  if (std::ranges::count_if(terms, needs_form) > std::ptrdiff_t{kMaxCalls}) {
    return fmt::format("the expression makes more than {} calls", kMaxCalls);
  }
  return "";
}

std::vector<ProgramForm> composite_forms(const Setting& setting) {
  const std::vector<Term> given = terms_of(setting.subject.function);
  std::vector<ProgramForm> forms = forms_of_terms(setting, given);
  const Rewriting rewriting = setting.relative             ? Rewriting::without_cancellation
                              : has_sfu_functions(setting) ? Rewriting::by_tanh
                                                           : Rewriting::without_overflow;
  const std::vector<Term> other = terms_of(setting.subject.function, rewriting);
  if (other != given) std::ranges::move(forms_of_terms(setting, other), std::back_inserter(forms));
  return forms;
}

}  // namespace polytrig::kernels
