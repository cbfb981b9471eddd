#include "remez/exchange/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "polytrig/error.hpp"
#include "remez/exchange/objective.hpp"
#include "remez/expression/float_format.hpp"

namespace polytrig::remez {
namespace {

/// Peaks are located in doubles, which leaves their heights nearly this uncertain.
constexpr double kMinTolerance = 1e-14;

/// Past this a fit of high degree would take many minutes.
constexpr int kMaxConditioningBits = 12'288;

void check_degree(int degree) {
  if (degree >= 0 && degree <= kMaxDegree) return;
  throw InputError(
      fmt::format("the degree {} is outside the limits of 0 to {}", degree, kMaxDegree));
}

std::string fixed_in_format(const std::string& text, CoefficientFormat format) {
  const Real value = constant_value(text);
  if (format == CoefficientFormat::real) return text;
  const FloatFormat numbers = float_format(format);
  if (numbers.overflows(value)) {
    throw InputError(fmt::format("the fixed coefficient {} overflows {}", text, numbers.name));
  }
  return exact_decimal(numbers.nearest(value));
}

void check_terms(std::vector<int>& powers, std::map<int, std::string>& fixed,
                 CoefficientFormat format) {
  std::ranges::sort(powers);
  if (const auto twice = std::ranges::adjacent_find(powers); twice != powers.end()) {
    throw InputError(fmt::format("the power {} is listed twice", *twice));
  }
  for (auto& [power, text] : fixed) {
    const auto place = std::ranges::lower_bound(powers, power);
    if (place == powers.end() || *place != power) powers.insert(place, power);
    text = fixed_in_format(text, format);
  }
  std::ranges::for_each(powers, check_degree);
}

void check_rational(FitProblem& problem) {
  if (problem.method != FitMethod::remez) {
    throw InputError("the Chebyshev and Taylor methods give only polynomials");
  }
  const std::vector<int>& powers = problem.denominator_powers;
  if (const std::size_t terms = problem.powers.size() + powers.size(); terms > kMaxRationalTerms) {
    throw InputError(fmt::format("the rational function has {} terms, past the limit of {}", terms,
                                 kMaxRationalTerms));
  }
  std::map<int, std::string>& fixed = problem.fixed_denominator;
  const auto is_nonzero = [](const auto& term) { return constant_value(term.second) != 0; };
  if (std::ranges::any_of(fixed, is_nonzero)) return;
  const auto lowest = std::ranges::find_if(powers, [&](int k) { return !fixed.contains(k); });
  if (lowest == powers.end()) throw InputError("every term of the denominator is fixed at 0");
  fixed[*lowest] = "1";
}

}  // namespace

FitProblem checked(FitProblem problem) {
  if (problem.relative && !problem.weight.empty()) {
    throw InputError("the error can be relative or weighted, but not both");
  }
  if (!(problem.tolerance >= kMinTolerance && problem.tolerance < 1)) {
    throw InputError(fmt::format("the tolerance must be at least {} and below 1", kMinTolerance));
  }
  if (problem.max_iterations < 1) throw InputError("the exchange needs at least 1 iteration");
  check_terms(problem.powers, problem.fixed, problem.format);
  if (problem.powers.empty()) throw InputError("the polynomial needs at least one power");
  check_terms(problem.denominator_powers, problem.fixed_denominator, problem.format);
  if (!problem.denominator_powers.empty()) check_rational(problem);
  return problem;
}

int conditioning_bits(const FitProblem& problem) {
  // On [0, 1] the terms of a Chebyshev polynomial exceed their sum by a factor of 5.8 for each
  // degree. The factor grows as the range narrows relative to its distance from 0.
  constexpr double kBitsPerTerm = 2.6;
  constexpr int kBitsLeftOver = 80;
  const Interval range = checked_interval(problem.lo, problem.hi);
  const double narrowness = log2_abs(range.reach() / range.width());
  const double bits = kBitsLeftOver + (problem.powers.size() + problem.denominator_powers.size()) *
                                          (narrowness + kBitsPerTerm);
  if (bits > kMaxConditioningBits) {
    throw InputError(fmt::format(
        "so many powers on so narrow a range need {:.0f} bits, past the limit of {}; shift the "
        "variable so that the range is near 0",
        bits, kMaxConditioningBits));
  }
  return whole_words(bits);
}

int whole_words(double bits) { return 64 * static_cast<int>(std::ceil(bits / 64)); }

}  // namespace polytrig::remez

namespace polytrig {

std::vector<int> powers_up_to(int degree, Basis basis) {
  using namespace remez;
  check_degree(degree);
  std::vector<int> powers;
  const int stride = basis == Basis::full ? 1 : 2;
  for (int power = basis == Basis::odd ? 1 : 0; power <= degree; power += stride) {
    powers.push_back(power);
  }
  return powers;
}

}  // namespace polytrig
