#include "cli/fit_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "remez/options.hpp"

namespace polytrig::cli {
namespace {

/// The version of the JSON, the CSV and the header.
constexpr int kFitOutputVersion = 1;

const char* error_kind(const FitProblem& problem) {
  return problem.relative ? "relative" : problem.weight.empty() ? "absolute" : "weighted";
}

/// What was asked, on one line whatever blanks the expressions hold.
std::string describe_fit_problem(const FitProblem& problem) {
  std::string line = fmt::format("{} on [{}, {}], {} error", problem.function, problem.lo,
                                 problem.hi, error_kind(problem));
  if (!problem.weight.empty()) line += fmt::format(" with weight {}", problem.weight);
  line += fmt::format(", {} coefficients", spelling_of(problem.format));
  if (problem.method != FitMethod::remez)
    line += fmt::format(", method {}", spelling_of(problem.method));
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

/// A polynomial, or one of the two in a rational function.
struct Terms {
  const std::vector<int>& powers;
  const std::vector<double>& coefficients;
  const std::vector<std::string>& decimals;
  const std::map<int, std::string>& fixed;
};

Terms numerator_of(const FitProblem& problem, const Fit& fit) {
  return {fit.powers, fit.coefficients, fit.decimals, problem.fixed};
}

Terms denominator_of(const FitProblem& problem, const Fit& fit) {
  return {fit.denominator_powers, fit.denominator_coefficients, fit.denominator_decimals,
          problem.fixed_denominator};
}

bool is_rational(const Fit& fit) { return !fit.denominator_powers.empty(); }

std::string coefficient_lines(const Terms& terms, CoefficientFormat format) {
  std::string text;
  for (std::size_t k = 0; k < terms.powers.size(); ++k) {
    std::string value = (terms.decimals[k].starts_with('-') ? "" : " ") + terms.decimals[k];
    if (format != CoefficientFormat::real) {
      value = fmt::format("{0:< 24a} {0: }", terms.coefficients[k]);
    }
    text += fmt::format("  x^{:<3} {}{}\n", terms.powers[k], value,
                        terms.fixed.contains(terms.powers[k]) ? "  (fixed)" : "");
  }
  return text;
}

std::string constant_lines(const Terms& terms, const std::string& prefix, bool wide) {
  std::string text;
  for (std::size_t k = 0; k < terms.powers.size(); ++k) {
    text += fmt::format("static const {0} {1}{2} = {3:a}{4};  // {3}\n", wide ? "double" : "float",
                        prefix, terms.powers[k], terms.coefficients[k], wide ? "" : "f");
  }
  return text;
}

std::string evaluation_warning(const Fit& fit) {
  return fmt::format(
      "no machine format can evaluate this {} to its stated error: even in f64, Horner's "
      "rule adds about {:.1e}",
      is_rational(fit) ? "rational function" : "polynomial", fit.f64_evaluation_error);
}

std::string error_lines(const FitProblem& problem, const Fit& fit) {
  std::string text = fmt::format("max error       {}\n", fit.max_error_decimal);
  if (fit.proved_error) text += fmt::format("proved error    {}\n", *fit.proved_error);
  if (fit.rounded_error && problem.method == FitMethod::remez) {
    text += fmt::format("plain rounding  {:.12g}\n", *fit.rounded_error);
  } else if (!fit.rounded_error && problem.format != CoefficientFormat::real) {
    text += fmt::format(
        "plain rounding  overflows {}{}; a range nearer to [-1, 1] needs smaller coefficients\n",
        spelling_of(problem.format), is_rational(fit) ? " or makes a pole" : "");
  }
  if (fit.a_priori_bound) text += fmt::format("a-priori bound  {:.6g}\n", *fit.a_priori_bound);
  text +=
      fmt::format("real optimum    between {:.12g} and {:.12g}", fit.lower_bound, fit.upper_bound);
  if (problem.method == FitMethod::remez) {
    text += fmt::format(" (iterations: {}, bits: {})", fit.iterations, fit.precision_bits);
  }
  if (is_beyond_machine_formats(fit)) text += "\nwarning         " + evaluation_warning(fit);
  return text + "\n";
}

nlohmann::ordered_json fit_fields(const Fit& fit) {
  nlohmann::ordered_json fields = {{"degree", fit.powers.back()},
                                   {"powers", fit.powers},
                                   {"coefficients", fit.decimals},
                                   {"max_error", fit.max_error},
                                   {"max_error_decimal", fit.max_error_decimal},
                                   {"lower_bound", fit.lower_bound},
                                   {"upper_bound", fit.upper_bound},
                                   {"iterations", fit.iterations},
                                   {"precision_bits", fit.precision_bits},
                                   {"reference", nlohmann::ordered_json::array()}};
  for (const ErrorPoint& point : fit.reference) {
    fields["reference"].push_back({{"x", point.x}, {"error", point.error}});
  }
  if (is_rational(fit)) {
    fields["denominator_powers"] = fit.denominator_powers;
    fields["denominator_coefficients"] = fit.denominator_decimals;
  }
  if (fit.proved_error) fields["proved_error"] = *fit.proved_error;
  if (fit.rounded_error) fields["rounded_error"] = *fit.rounded_error;
  if (fit.a_priori_bound) fields["a_priori_bound"] = *fit.a_priori_bound;
  fields["f64_evaluation_error"] = fit.f64_evaluation_error;
  if (is_beyond_machine_formats(fit)) fields["warning"] = evaluation_warning(fit);
  return fields;
}

}  // namespace

std::string fit_text(const FitResults& results) {
  std::string text = describe_fit_problem(results.problem) + "\n";
  for (const Fit& fit : results.fits) {
    const FitProblem& problem = results.problem;
    text +=
        fmt::format("\n{}degree {}\n{}", is_rational(fit) ? "numerator of " : "", fit.powers.back(),
                    coefficient_lines(numerator_of(problem, fit), problem.format));
    if (is_rational(fit)) {
      text += fmt::format("denominator of degree {}, with no zero in the range\n{}",
                          fit.denominator_powers.back(),
                          coefficient_lines(denominator_of(problem, fit), problem.format));
    }
    text += error_lines(problem, fit);
  }
  return text;
}

std::string fit_json(const FitResults& results) {
  const FitProblem& problem = results.problem;
  nlohmann::ordered_json object = {
      {"version", kFitOutputVersion},
      {"function", problem.function},
      {"range", nlohmann::ordered_json::array({problem.lo, problem.hi})},
      {"error_kind", error_kind(problem)},
      {"format", spelling_of(problem.format)},
      {"method", spelling_of(problem.method)}};
  if (!problem.weight.empty()) object["weight"] = problem.weight;
  if (results.fits.size() == 1) {
    object.update(fit_fields(results.fits.front()));
  } else {
    for (const Fit& fit : results.fits) object["fits"].push_back(fit_fields(fit));
  }
  return object.dump(2) + "\n";
}

std::string fit_csv(const FitResults& results, int points) {
  std::string text = "x,error,degree,version\n";
  for (const Fit& fit : results.fits) {
    for (const ErrorPoint& point : error_curve(results.problem, fit, points)) {
      text +=
          fmt::format("{},{},{},{}\n", point.x, point.error, fit.powers.back(), kFitOutputVersion);
    }
  }
  return text;
}

std::string fit_header(const FitResults& results, const std::string& name) {
  const bool wide = results.problem.format == CoefficientFormat::f64;
  std::string text = fmt::format(
      "// {0}.\n"
      "// Written by polytrig fit, header version {1}. {2}_N_cK multiplies x^K in the polynomial\n"
      "// of degree N. Each error is that of these constants in exact arithmetic.\n",
      describe_fit_problem(results.problem), kFitOutputVersion, name);
  if (is_rational(results.fits.front())) {
    text += fmt::format(
        "// Divide it by the polynomial in which {}_N_dK multiplies x^K, which has no zero in the "
        "range.\n",
        name);
  }
  text += fmt::format("#ifndef POLYTRIG_FIT_{0}\n#define POLYTRIG_FIT_{0}\n", name);
  if (wide) {
    text += fmt::format(
        "\n// This fails under gcc's -fsingle-precision-constant, which would round the "
        "constants.\n"
        "typedef char {}_needs_double_constants[sizeof(0.1) == sizeof(double) ? 1 : -1];\n",
        name);
  }
  for (const Fit& fit : results.fits) {
    const std::string prefix = fmt::format("{}_{}", name, fit.powers.back());
    if (is_beyond_machine_formats(fit)) text += "\n// Warning: " + evaluation_warning(fit) + ".";
    text += fmt::format("\nstatic const double {}_max_error = {};\n", prefix, fit.max_error);
    if (fit.proved_error) {
      text += fmt::format("static const double {}_proved_error = {};\n", prefix, *fit.proved_error);
    }
    text += constant_lines(numerator_of(results.problem, fit), prefix + "_c", wide);
    text += constant_lines(denominator_of(results.problem, fit), prefix + "_d", wide);
  }
  return text + "\n#endif\n";
}

}  // namespace polytrig::cli
