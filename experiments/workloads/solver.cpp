// The solver as a workload: a point is a fit, and its time is the solver's own.
#include <algorithm>

#include "experiments/option_axes.hpp"
#include "experiments/workloads/list.hpp"
#include "polytrig/expression.hpp"
#include "remez/options.hpp"

namespace polytrig::experiments {
namespace {

/// Together with the error's peaks, this many points draw a smooth curve for up to twenty terms.
constexpr int kCurvePoints = 161;
/// Enough to tell a fit that has converged from one that has nearly.
constexpr int kFitErrorDigits = 10;

Basis basis_of(const Json& point) {
  return parse_choice<Basis>(point.value("basis", "full"), "basis");
}

FitProblem fit_problem_of(const Json& point) {
  FitProblem problem{.function = point["function"]};
  read_point(fit_options(problem), point);
  if (const auto degree = field_of<int>(point, "denominator_degree")) {
    set_denominator_degree(problem, *degree, basis_of(point));
  }
  return problem;
}

/// By Horner's rule. A basis with one parity first squares x, and the odd one ends by a factor x.
int horner_operations(int terms, Basis basis) {
  const int square = basis != Basis::full && terms > 1 ? 1 : 0;
  return terms - 1 + square + (basis == Basis::odd ? 1 : 0);
}

std::vector<int> fit_powers(const Json& point, Basis basis) {
  if (const auto degree = field_of<int>(point, "degree")) return powers_up_to(*degree, basis);
  int terms = point.value("terms", 0);
  if (const auto operations = field_of<int>(point, "operations")) {
    while (horner_operations(terms + 1, basis) <= *operations) ++terms;
  }
  if (basis == Basis::full) return powers_up_to(terms - 1);
  return powers_up_to(2 * terms - (basis == Basis::odd ? 1 : 2), basis);
}

Json error_points_json(const std::vector<ErrorPoint>& points) {
  Json json;
  for (const ErrorPoint& point : points) {
    json["x"].push_back(significant(point.x, 5));
    json["error"].push_back(significant(point.error, 4));
  }
  return json;
}

class SolverTrial : public Trial {
 public:
  SolverTrial(const Json& point, bool with_curve)
      : basis_(basis_of(point)), with_curve_(with_curve), problem_(fit_problem_of(point)) {
    problem_.powers = fit_powers(point, basis_);
  }

  Findings examine() override {
    const Fit fit = polytrig::fit(problem_);
    Json fields = {{"details", details_of(fit)}, {"errors", errors_of(fit)}};
    if (with_curve_) {
      fields["curve"] = error_points_json(error_curve(problem_, fit, kCurvePoints));
      if (!fit.reference.empty()) fields["extrema"] = error_points_json(fit.reference);
    }
    return {.fields = std::move(fields)};
  }

  std::optional<runtime::Contender> contender() override {
    return runtime::Contender{[this] { polytrig::fit(problem_); }};
  }

 private:
  [[nodiscard]] Json details_of(const Fit& fit) const {
    const int terms = static_cast<int>(fit.powers.size());
    // A denominator takes an FMA for each term but the first, and then the division.
    const int denominator_terms = static_cast<int>(fit.denominator_powers.size());
    Json details = {{"name", spelling_of(problem_.method)},
                    {"basis", spelling_of(basis_)},
                    {"degree", fit.powers.back()},
                    {"terms", terms + denominator_terms},
                    {"operations", horner_operations(terms, basis_) + denominator_terms},
                    {"iterations", fit.iterations},
                    {"precision_bits", fit.precision_bits}};
    if (denominator_terms > 0) details["denominator_degree"] = fit.denominator_powers.back();
    return details;
  }

  [[nodiscard]] Json errors_of(const Fit& fit) const {
    Json errors;
    errors[problem_.relative ? "max_rel" : "max_abs"] = significant(fit.max_error, kFitErrorDigits);
    if (problem_.method == FitMethod::remez) {
      errors["lower_bound"] = significant(fit.lower_bound, kFitErrorDigits);
    }
    if (fit.proved_error) errors["proved"] = *fit.proved_error;
    if (fit.rounded_error) errors["rounded"] = significant(*fit.rounded_error);
    if (fit.a_priori_bound) errors["a_priori_bound"] = significant(*fit.a_priori_bound);
    errors["how"] = "measured";
    return errors;
  }

  Basis basis_;
  bool with_curve_;
  FitProblem problem_;
};

class SolverBench : public Bench {
 public:
  explicit SolverBench(const Config& config) : with_curve_(config.document.is_set("curve")) {}

  /// The solver is part of the program.
  [[nodiscard]] std::string compiler() const override {
#ifdef __clang__
    return __VERSION__;
#else
    return "GCC " __VERSION__;
#endif
  }

  std::unique_ptr<Trial> trial(const Json& point) override {
    return std::make_unique<SolverTrial>(point, with_curve_);
  }

 private:
  bool with_curve_;
};

void settle_fit(Json& point) {
  if (point.count("degree") + point.count("terms") + point.count("operations") != 1) {
    throw InputError("give exactly one of degree, terms and operations");
  }
  if (point["method"] != "remez") point.erase("tolerance");
  if (!fit_problem_of(point).denominator_powers.empty() && !point.contains("degree")) {
    throw InputError("give a rational function's numerator by its degree");
  }
}

}  // namespace

Workload solver_workload() {
  const auto check_function = [](const std::string& text) { const Expression parsed(text); };
  std::vector<Axis> axes = {input_axis(with_usual("sin(x)", word_axis("function", check_function))),
                            input_axis(with_usual("-pi:pi", word_axis("range", parse_range))),
                            with_usual("remez", option_axis({"method", choices<FitMethod>()})),
                            option_axis({"basis", choices<Basis>()}),
                            integer_axis("degree", 0, kMaxDegree),
                            integer_axis("denominator_degree", 0, kMaxDegree),
                            integer_axis("terms", 1, kMaxDegree + 1),
                            integer_axis("operations", 1, kMaxDegree)};
  FitProblem unused;
  for (const Option& option : fit_options(unused)) {
    if (std::ranges::count(axes, option.name, &Axis::name) == 0)
      axes.push_back(option_axis(option));
  }
  return {.name = "solver",
          .axes = axes,
          .options = {"curve"},
          .uses_gpu = false,
          .check =
              [](const Config& config) {
                const SolverBench checked(config);
                if (!config.baselines.empty()) {
                  config.document.at("baseline").refuse("fits are not timed against baselines");
                }
              },
          .settle = settle_fit,
          .open = [](const Config& config, const Json&, Device) -> std::unique_ptr<Bench> {
            return std::make_unique<SolverBench>(config);
          }};
}

}  // namespace polytrig::experiments
