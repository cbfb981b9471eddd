#include "kernels/search/request.hpp"

#include <fmt/format.h>

#include "kernels/families/family.hpp"
#include "kernels/search/identifier.hpp"
#include "polytrig/error.hpp"
#include "support/text.hpp"

namespace polytrig::kernels {
namespace {

void refuse_if(bool wrong, std::string_view message) {
  if (wrong) throw InputError(std::string(message));
}

/// Each end is rounded to the nearest number of the type, as it would be in the user's own code. If
/// the expression is undefined there, the end moves inward by one number.
void set_domain(FunctionSpec& spec, const std::string& text) {
  refuse_if(lower_case(text).find("inf") != std::string::npos,
            "a range must be finite; leave --range out for a named function of every input");
  const Range range = parse_range(text);
  const auto end = [&](double exact, int inward) {
    const double nearest = round_to(exact, spec.type);
    refuse_if(
        !std::isfinite(nearest),
        fmt::format("the range {} passes the largest {} number, {}", text, spelling_of(spec.type),
                    decimal_text(largest_finite(spec.type), spec.type)));
    const bool undefined = !is_named(spec) && (nearest - exact) * inward < 0 &&
                           !std::isfinite(Expression(formulas_of(spec)[0]).precise(nearest).hi);
    return undefined ? value_at(ordinal_of(nearest, spec.type) + inward, spec.type) : nearest;
  };
  spec.lo = end(range.lo, 1) + 0.0;
  spec.hi = end(range.hi, -1) + 0.0;
  refuse_if(spec.lo >= spec.hi, fmt::format("the range {} holds fewer than two {} numbers", text,
                                            spelling_of(spec.type)));
  refuse_if(finite_part(spec).lo >= finite_part(spec).hi,
            fmt::format("{} has no finite values on the range {}", spec.function, text));
}

/// The arguments in `text`. A comma inside brackets belongs to a call, as in max(1,2).
std::vector<std::string> arguments_in(const std::string& text) {
  std::vector<std::string> arguments(1);
  int depth = 0;
  for (const char c : text) {
    depth += int{c == '('} - int{c == ')'};
    if (c == ',' && depth == 0) {
      arguments.emplace_back();
    } else {
      arguments.back() += c;
    }
  }
  return arguments;
}

std::vector<double> exact_inputs(const GenerateRequest& request, const FunctionSpec& spec) {
  constexpr std::size_t kMaxInputs = 16;
  refuse_if(request.exact.size() > kMaxInputs,
            fmt::format("--exact may be given at most {} times", kMaxInputs));
  const FunctionSpec finite = finite_part(spec);
  std::vector<double> inputs;
  for (const std::string& text : request.exact) {
    const std::vector<std::string> arguments = arguments_in(text);
    refuse_if(arguments.size() != family_of(spec).arguments.size(),
              fmt::format("--exact takes {}, not '{}'",
                          takes_pair(spec) ? "the two arguments of atan2 as Y,X, as in 1,2"
                                           : "one input each time that it is given",
                          text));
    for (const std::string& argument : arguments) {
      const double x = inputs.emplace_back(round_to(evaluate_constant(argument), spec.type) + 0.0);
      refuse_if(!(x >= finite.lo && x <= finite.hi),
                fmt::format("--exact {} is outside the range, or the function is not finite there",
                            text));
    }
  }
  return inputs;
}

/// Each end is rounded inward to a number of the type.
ResultBound parse_bound(const std::string& text, Type type) {
  const std::vector<std::string> ends = split(text, ':');
  refuse_if(ends.size() != 2, fmt::format("a bound is written LO:HI, as in 0:1, not '{}'", text));
  const auto end = [&](const std::string& word, int inward) {
    if (lower_case(trim(word)) == (inward > 0 ? "-inf" : "inf")) return -inward * HUGE_VAL;
    const double exact = evaluate_constant(word), nearest = round_to(exact, type);
    const bool outward = std::isfinite(nearest) && (nearest - exact) * inward < 0;
    return (outward ? value_at(ordinal_of(nearest, type) + inward, type) : nearest) + 0.0;
  };
  const ResultBound bound{end(ends[0], 1), end(ends[1], -1)};
  refuse_if(!(bound.lo < bound.hi), fmt::format("the bound {} is empty or reversed", text));
  return bound;
}

/// The user's bound within the function's natural one. Under a degree, an expression stays the
/// polynomial that was asked for.
std::optional<ResultBound> bound_of(const GenerateRequest& request, const FunctionSpec& spec) {
  const auto natural = request.degree && !is_named(spec) ? std::nullopt : natural_bound(spec);
  if (!request.bound) return natural;
  const ResultBound given = parse_bound(*request.bound, spec.type);
  refuse_if(takes_pair(spec) && spec.lo <= 0 && given.lo != -given.hi,
            "unless its range is positive, a bound on atan2 must be symmetric, as in -pi:pi");
  const ResultBound limit = natural.value_or(ResultBound{});
  const ResultBound both{std::max(given.lo, limit.lo), std::min(given.hi, limit.hi)};
  return both.lo < both.hi ? both : given;
}

FunctionSpec subject_of(const GenerateRequest& request) {
  FunctionSpec spec{lower_case(trim(request.function)), request.unit, request.type};
  // As `fit` spells them. With a degree they stay expressions, which take any degree.
  if (!request.degree && (spec.function == "sin(x)" || spec.function == "cos(x)")) {
    spec.function.resize(3);
  }
  if (!is_named(spec)) {
    spec.function = trim(request.function);
    const Expression parsed(spec.function);
  }
  const std::string what = is_named(spec) ? spec.function : "an expression";
  refuse_if(!request.range && family_of(spec).needs_range, what + " needs --range");
  refuse_if(!is_sinusoid(spec) && (request.reduction || request.guarantee || request.mix),
            "--reduction, --guarantee and --mix are for sin, cos and sincos, not for " + what);
  refuse_if(
      request.unit != Unit::radians && !is_sinusoid(spec) && family_of(spec).angle != Angle::result,
      "--unit is for sin, cos, sincos and the inverse functions, not for " + what);
  refuse_if(takes_pair(spec) && request.type == Type::f16x2,
            what + " has two arguments, and does not go with --type f16x2");
  if (request.range) set_domain(spec, *request.range);
  return spec;
}

ErrorBudget budget_of(const GenerateRequest& request) {
  const ErrorMetric metric = request.max_ulp         ? ErrorMetric::ulp
                             : request.max_rel_error ? ErrorMetric::relative
                                                     : ErrorMetric::absolute;
  const std::optional<std::string> text =
      std::array{request.max_error, request.max_ulp, request.max_rel_error}.at(
          static_cast<int>(metric));
  if (!text) return {};
  const double limit = evaluate_constant(*text);
  refuse_if(!(limit > 0) || std::isinf(limit),
            fmt::format("the budget must be a positive number, not {}", *text));
  return {metric, limit};
}

void require_sound_degree(int degree, const FunctionSpec& spec) {
  refuse_if(degree < 0 || degree > max_degree(spec.type),
            fmt::format("the degree must be from 0 to {} for {}, not {}", max_degree(spec.type),
                        spelling_of(spec.type), degree));
  refuse_if(has_sine(spec) && degree % 2 == 0,
            fmt::format("a sine's degree must be odd, not {}", degree));
}

}  // namespace

int budget_count(const GenerateRequest& request) {
  return int{request.degree.has_value()} + int{request.max_error.has_value()} +
         int{request.max_rel_error.has_value()} + int{request.max_ulp.has_value()};
}

Goal goal_of(const GenerateRequest& request) {
  refuse_if(budget_count(request) != 1,
            "give exactly one of --degree, --max-error, --max-rel-error and --max-ulp");
  refuse_if(request.type == Type::f16x2 && request.rounding != Rounding::rn,
            "--rounding is for f32 and f64: the FMA of f16x2 only rounds to nearest");
  refuse_if(
      request.mix && (!request.max_error || !request.range || request.type != Type::f32 ||
                      request.rounding != Rounding::rn || request.target != CodeTarget::portable ||
                      request.guarantee || request.bound || !request.exact.empty()),
      "--mix needs --max-error and --range, and goes with none of --type, --rounding, "
      "--target, --guarantee, --exact and --bound");

  const FunctionSpec spec = subject_of(request);
  if (request.degree) require_sound_degree(*request.degree, spec);
  const std::string name =
      request.name.value_or("fast_" + (is_named(spec) ? spec.function : "function"));
  require_function_name(name);
  const bool properties = is_sinusoid(spec) && (request.guarantee || request.max_ulp);
  return {spec,
          {budget_of(request), properties, exact_inputs(request, spec), bound_of(request, spec)},
          request.degree,
          request.target,
          request.rounding,
          request.reduction,
          name,
          request.bound.has_value()};
}

}  // namespace polytrig::kernels
