#include "remez/options.hpp"

#include <fmt/format.h>

#include "polytrig/error.hpp"
#include "polytrig/expression.hpp"
#include "support/text.hpp"

namespace polytrig {
namespace {

Field fixed_terms(std::map<int, std::string>& fixed) {
  return {&fixed, [&fixed](const std::string& text) {
            const std::vector<std::string> sides = split(text, '=');
            if (sides.size() != 2 || parse_powers(sides[0]).size() != 1)
              throw InputError(fmt::format("expected POWER=VALUE, not '{}'", text));
            if (!fixed.emplace(parse_powers(sides[0])[0], sides[1]).second)
              throw InputError(fmt::format("the power {} is named twice", sides[0]));
          }};
}

}  // namespace

Options fit_options(FitProblem& problem) {
  const auto read_range = [&problem](const std::string& text) {
    const Range range = parse_range(text);
    problem.lo = range.lo_text;
    problem.hi = range.hi_text;
  };
  const auto read_denominator = [&problem](const std::string& text) {
    problem.denominator_powers = parse_powers(text);
  };
  return {
      {"denominator-powers",
       "LIST",
       {&problem.denominator_powers, read_denominator},
       "fit a rational function whose denominator has exactly these powers"},
      {"range", "LO:HI", {&problem.lo, read_range}, "the interval; its ends may be expressions"},
      {"method", choices<FitMethod>(), field(problem.method),
       "remez finds the smallest error; the others are for comparison"},
      {"format", choices<CoefficientFormat>(), field(problem.format),
       "the coefficients' type; for a header, the default becomes f64"},
      {"relative", "", field(problem.relative), "minimise the relative error"},
      {"weight", "EXPR", field(problem.weight), "minimise the error times this function of x"},
      {"fix", "POWER=VALUE...", fixed_terms(problem.fixed), "hold a coefficient at a value"},
      {"fix-denominator", "POWER=VALUE...", fixed_terms(problem.fixed_denominator),
       "the same in the denominator (default: its lowest coefficient is 1)"},
      {"prove", "", field(problem.prove), "prove a bound on the error, or fail"},
      {"tolerance", "T", field(problem.tolerance),
       "stop at this relative gap between the error and its lower bound", Limits{1e-14, 0.5}},
      {"max-iterations", "N", field(problem.max_iterations),
       "give up after this many steps of the solver", Limits{1, 1e6, true}},
  };
}

void set_denominator_degree(FitProblem& problem, int degree, Basis basis) {
  if (!problem.denominator_powers.empty()) {
    throw InputError("give the denominator's degree or its powers, but not both");
  }
  problem.denominator_powers = powers_up_to(degree, basis == Basis::full ? basis : Basis::even);
}

std::vector<int> parse_powers(std::string_view list) {
  std::vector<int> powers;
  for (const std::string& word : split(list, ',')) {
    const long long power = parse_integer(word).value_or(-1);
    if (power < 0 || power > kMaxDegree) {
      throw InputError(fmt::format("'{}' is not a whole number from 0 to the degree limit of {}",
                                   word, kMaxDegree));
    }
    powers.push_back(static_cast<int>(power));
  }
  return powers;
}

}  // namespace polytrig
