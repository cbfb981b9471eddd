#include "apps/mriq/bounds.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "fourier_sum/gpu/errors.hpp"
#include "fourier_sum/gpu/worker.hpp"

namespace polytrig::apps::mriq {
namespace {

/// Each rounding is of a number no larger than the extent's phase.
double phase_error_turns(const Method& method, const fourier_sum::Role& role,
                         const fourier_sum::PathCode& code, const Extent& extent) {
  if (role.has_double_phases()) {
    // Four roundings in double, and those of the half turn that is left, as a float.
    return 4 * 0x1p-53 * extent.phase_turns +
           (1 + code.unit_roundings) * fourier_sum::kFloatRounding / 2;
  }
  const int other_roundings = code.unit_roundings + (extent.is_rounded ? 2 : 0);
  if (role.phases == fourier_sum::Phases::fma) {
    const int roundings = has_factored_product(method, role) ? 4 : 3;
    return (roundings + other_roundings) * fourier_sum::kFloatRounding * extent.phase_turns;
  }
  // Splitting into halves loses 8 roundings' worth, and the tensor cores cut off each of twelve
  // products and their sums. Small parts underflow, which costs the same at any phase.
  // A half path's two dithers add up to a turn. With resident samples, the other role has one too.
  const bool is_dithered =
      role.path->kind == fourier_sum::PathKind::half_path || method.is_resident();
  const double turns = extent.phase_turns + (is_dithered ? 1 : 0);
  return ((26 + other_roundings) * turns + 6) * fourier_sum::kFloatRounding;
}

/// The most roundings that a term meets in floats.
int sum_roundings(const Method& method, const Problem& problem) {
  const int samples = problem.extent().samples;
  if (problem.device() == Device::cpu) return std::min(samples, fourier_sum::kCpuChunkSamples);
  const int terms = std::min(samples, method.chunk.value());
  int most = 0;
  for (const fourier_sum::Role& role : method.roles) {
    const fourier_sum::Worker worker = worker_of(method, role);
    // On the tensor cores a term is two products, and they and their sums are cut off. Other
    // workers but the scalar one divide the terms among four lanes.
    most = std::max(most, worker.kind == fourier_sum::WorkerKind::scalar   ? terms
                          : worker.kind == fourier_sum::WorkerKind::matrix ? 3 * terms + 16
                                                                           : terms / 4 + 4);
  }
  // Few samples leave a total few parts, whatever its type.
  return most + std::min(samples, fourier_sum::kMostFloatTotalParts);
}

}  // namespace

double term_error_bound(const Method& method, const Extent& extent) {
  // Of phi, its square, the weighted term and the result.
  constexpr int kWeightRoundings = 6;
  double worst = 0;
  for (const fourier_sum::Role& role : method.roles) {
    const fourier_sum::PathCode code = role_facts(method, role);
    worst = std::max(worst, code.max_error + 2 * std::numbers::pi *
                                                 phase_error_turns(method, role, code, extent));
  }
  return worst + kWeightRoundings * fourier_sum::kFloatRounding;
}

double weight_sum(const Input& input) {
  double sum = 0;
  for (int i = 0; i < input.samples(); ++i) {
    const double re = input.phi_re[i];
    const double im = input.phi_im[i];
    sum += re * re + im * im;
  }
  return sum;
}

double output_error_bound(const Method& method, const Problem& problem) {
  const Input& input = problem.input();
  const double term = term_error_bound(method, problem.extent());
  const double sums = sum_roundings(method, problem) * fourier_sum::kFloatRounding * (1 + term);
  const double underflow = static_cast<double>(input.samples()) * std::numeric_limits<float>::min();
  return (term + sums) * weight_sum(input) + underflow;
}

}  // namespace polytrig::apps::mriq
