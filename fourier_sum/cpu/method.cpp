#include "fourier_sum/cpu/method.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fourier_sum/kernel_source.hpp"
#include "fourier_sum/plan.hpp"
#include "polytrig/error.hpp"
#include "runtime/host_compiler.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace polytrig::fourier_sum::cpu {
namespace {

// In the order of PhaseType.
const std::vector<std::string> kPhaseSpellings = {"fma", "f64", "f64x2"};
constexpr std::array kPhaseDescriptions = {"float", "double", "compensated double"};
/// Operations on a vector of floats, for each term. One on as many doubles counts as two.
constexpr std::array kPhaseCosts = {1, 2, 12};

/// The RMS relative error of one rounding, over numbers spread across a binade.
constexpr double kFloatRms = 0.43 * 0x1p-24;
constexpr double kDoubleRms = 0.43 * 0x1p-53;

std::string spelling_of(const CpuMethod& method) {
  return fmt::format(
      "{},phases={}",
      method.compiled ? std::string_view(method.compiled->name) : method.polynomial->name,
      kPhaseSpellings[static_cast<int>(method.phases.value())]);
}

std::shared_ptr<const CompiledPath> compile_path(std::string_view spelling) {
  const Method method = complete(parse_method(spelling), {}, limits_of(Device::cpu));
  runtime::SharedLibrary library(runtime::compile_host(kernel_source(method, Device::cpu)));
  auto* phasors = library.function<void(const float*, float*, float*, int)>("phasors");
  const double units_per_turn = library.function<double()>("units_per_turn")();
  return std::make_shared<CompiledPath>(CompiledPath{arithmetic_name(method), std::move(library),
                                                     phasors, units_per_turn,
                                                     role_code(method, method.roles[0]).max_error});
}

/// The RMS error in radians of a phase whose coordinates have the given `size`.
double phase_error(const CpuMethod& method, const SumProfile& sum, double Spread::*size) {
  const bool is_float = method.phases == PhaseType::f32;
  // Each term meets its product's rounding, and those of its coordinates' conversions.
  const int roundings =
      1 + (sum.options.in_radians ? 2 : 0) + (is_float && !sum.fits_floats ? 2 : 0);
  double partial_sum = 0;
  double squares = 0;
  for (std::size_t term = 0; term < sum.x.size(); ++term) {
    const double product = sum.x[term].*size * sum.k[term].*size;
    const double turns = sum.options.in_radians ? product / (2 * std::numbers::pi) : product;
    const bool is_reduced = method.phases == PhaseType::compensated;
    const double part = is_reduced ? std::min(turns, 0.5) : turns;
    partial_sum += part;
    squares += partial_sum * partial_sum + roundings * part * part;
  }
  double error = (is_float ? kFloatRms : kDoubleRms) * std::sqrt(squares);
  // What is left of a double phase, a quarter turn on average, is rounded to a float.
  if (!is_float && !method.is_double()) error = std::hypot(error, 0.3 * kFloatRms);
  return 2 * std::numbers::pi * error;
}

double phasor_error(const CpuMethod& method) {
  return method.compiled ? method.compiled->max_error : method.polynomial->rms_error;
}

int run_inputs(const CpuMethod& method, const SumProfile& sum) {
  return method.is_double() || sum.options.tolerance >= 1e-3 ? 512 : 64;
}

/// Of the sum before it is stored, for errors that fall at random.
double random_error(const CpuMethod& method, const SumProfile& sum) {
  const double run = std::min<double>(run_inputs(method, sum), sum.inputs);
  const double sums = std::sqrt(run) * (method.is_double() ? kDoubleRms : kFloatRms);
  // With three arguments, std::hypot would turn the infinite error of a modelled unit into NaN.
  return std::hypot(phasor_error(method), std::hypot(phase_error(method, sum, &Spread::rms), sums));
}

/// On an input without structure.
double expected_error(const CpuMethod& method, const SumProfile& sum) {
  return std::hypot(random_error(method, sum),
                    is_double(sum.kind.weights) ? kDoubleRms : kFloatRms);
}

/// What is compared with the tolerance. It allows for the ways in which errors line up:
/// - On a regular grid the terms' errors may all have one sign where the terms cancel, so that they
///   add up as their number and not as its root. With a step of 1/255, for one, the rounding error
///   of a phase is a function of that phase.
/// - The weights may favour the largest coordinates, and put a peak on one output.
/// - Adding equal terms rounds each partial sum the same way.
double guarded_error(const CpuMethod& method, const SumProfile& sum) {
  const auto inputs = static_cast<double>(std::max(sum.inputs, 1LL));
  const double at_one_output = std::sqrt(std::max(1.0, inputs / std::max(sum.outputs, 1LL)));
  const double scatter = std::max(std::sqrt(inputs) * random_error(method, sum),
                                  at_one_output * phase_error(method, sum, &Spread::largest));
  const double run = std::min<double>(run_inputs(method, sum), inputs);
  const double sums = (run / 2 + 1) * (method.is_double() ? 0x1p-53 : 0x1p-24);
  const double result = is_double(sum.kind.weights) ? 0x1p-53 : 0x1p-24;
  return error_margin(sum.outputs) * scatter + sums + result;
}

/// In operations on a vector of floats, for each vector of pairs.
double cost(const CpuMethod& method, const SumProfile& sum) {
  const int phasors = method.polynomial != nullptr ? method.polynomial->degree + 5 : 0;
  const double terms = (is_complex(sum.kind.weights) ? 4 : 2) *
                       static_cast<double>(std::min(sum.kind.columns, 32LL));
  return kPhaseCosts.at(static_cast<int>(*method.phases)) * static_cast<double>(sum.x.size()) +
         (method.is_double() ? 2 : 1) * (phasors + terms);
}

/// Cheapest first, which puts the most accurate last.
std::vector<CpuMethod> candidates_for(const SumProfile& sum,
                                      const std::optional<CpuMethod>& named) {
  if (named && named->phases) return {*named};
  std::vector<CpuMethod> methods;
  const auto add_with_any_phases = [&](CpuMethod method) {
    for (const PhaseType phases : {PhaseType::f32, PhaseType::f64, PhaseType::compensated}) {
      method.phases = phases;
      if (phases != PhaseType::f32 || !method.is_double()) methods.push_back(method);
    }
  };
  if (named) {
    add_with_any_phases(*named);
  } else {
    for (const Polynomial& polynomial : kPolynomials) add_with_any_phases({&polynomial});
  }
  std::ranges::stable_sort(methods, {}, [&](const CpuMethod& method) { return cost(method, sum); });
  return methods;
}

}  // namespace

CpuMethod load_method(std::string_view spelling) {
  // The phases are a stage of their own, so the rest of the spelling names the phasor stage.
  std::vector<std::string> rest;
  std::string phases;
  for (const std::string& part : split(lower_case(spelling), ',')) {
    if (part.starts_with("phases")) {
      phases += "," + part;
    } else {
      rest.push_back(part);
    }
  }
  const std::string path = fmt::format("{}", fmt::join(rest, ","));
  CpuMethod method;
  const auto* polynomial = std::ranges::find(kPolynomials, path, &Polynomial::name);
  if (polynomial != kPolynomials.end()) {
    method.polynomial = polynomial;
  } else {
    method.compiled = compile_path(path);
  }
  if (const auto index = Settings(phases, {"phases"}).choice("phases", kPhaseSpellings)) {
    method.phases = static_cast<PhaseType>(*index);
  }
  if (method.is_double() && method.phases == PhaseType::f32) {
    throw InputError(fmt::format("method '{}' needs phases=f64 or phases=f64x2", polynomial->name));
  }
  return method;
}

ChosenMethod choose_method(const SumProfile& sum, const std::optional<CpuMethod>& named) {
  const std::vector<CpuMethod> methods = candidates_for(sum, named);
  const double tolerance = sum.options.tolerance;
  // A named path that cannot keep the tolerance still gets phases that do not add to its error.
  const double goal = std::max(tolerance, (named ? 1.5 : 1) * guarded_error(methods.back(), sum));
  const CpuMethod& method = *std::ranges::find_if(
      methods, [&](const CpuMethod& candidate) { return guarded_error(candidate, sum) <= goal; });

  Choice choice{.method = spelling_of(method), .expected_error = expected_error(method, sum)};
  choice.reason = fmt::format(
      "{} Phases reach at most {:.3g} turns, and are computed in {}. The expected error is {:.1e}, "
      "or {:.1e} with a margin for regular inputs and few outputs.",
      named ? "The caller named this method."
            : fmt::format("This is the cheapest method on the CPU for a tolerance of {:g}.",
                          tolerance),
      phase_bound_turns(sum.x, sum.k, sum.options.in_radians),
      kPhaseDescriptions.at(static_cast<int>(*method.phases)), choice.expected_error,
      guarded_error(method, sum));
  return {method, run_inputs(method, sum), std::move(choice)};
}

}  // namespace polytrig::fourier_sum::cpu
