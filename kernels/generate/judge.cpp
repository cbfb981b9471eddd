#include "kernels/generate/judge.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace polytrig::kernels {

Findings check_function(const Function& function, const std::string& name, Device device,
                        const Progress& progress, const std::optional<Demands>& demands) {
  const FunctionText text{definition_source(function, name), name, function.subject,
                          needs_cuda(function), function.fast_limit};
  return check(CompiledFunction(text, device), progress, demands);
}

double believed_error(double measured, const Goal& goal) {
  if (goal.subject.type != Type::f64) return measured;
  // A sample finds the peak of a smooth error curve closely, and the rare conspiracies of rounding
  // errors less so. An expression's ULP is not known here.
  double rounding_margin = measured / 10;
  if (goal.demands.budget.metric == Metric::ulp) {
    rounding_margin = std::min(rounding_margin, 0.5);
  } else if (is_trigonometric(goal.subject)) {
    rounding_margin = std::min(rounding_margin, spacing(0.5, Type::f64));
  }
  return measured * 1.002 + rounding_margin;
}

bool meets(const Findings& findings, const Goal& goal) {
  const Budget& budget = goal.demands.budget;
  return satisfies(findings, goal.demands) &&
         believed_error(worst_by(budget.metric, findings).error, goal) <= budget.limit;
}

double rounded_up(double value, int digits) {
  const auto nearest_to = [&](double number) {
    return std::strtod(fmt::format("{:.{}e}", number, digits - 1).c_str(), nullptr);
  };
  const double nearest = nearest_to(value);
  if (!(nearest < value)) return std::isinf(nearest) ? value : nearest;
  const double last_digit = std::pow(10.0, std::floor(std::log10(value)) + 1 - digits);
  const double above = nearest_to(nearest + last_digit);
  return std::isinf(above) ? value : above;
}

}  // namespace polytrig::kernels
