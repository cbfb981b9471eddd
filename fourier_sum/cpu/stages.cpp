#include "fourier_sum/cpu/stages.hpp"

#include <utility>

#include "fourier_sum/cpu/loops.hpp"

namespace polytrig::fourier_sum::cpu {
namespace {

// `run` is a loop of loops.hpp, compiled for one instruction set. Nothing else in this file may use
// the wider instructions, which is why they are enabled by attributes and not by compiler options.

struct Baseline {
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
  static constexpr bool kFma = true;
#else
  static constexpr bool kFma = false;
#endif
  template <auto kLoop, class... Arguments>
  static void run(Arguments... arguments) {
    kLoop(arguments...);
  }
};

#ifdef __x86_64__
struct Avx2 {
  static constexpr bool kFma = true;
  template <auto kLoop, class... Arguments>
  [[gnu::target("avx2,fma")]] static void run(Arguments... arguments) {
    kLoop(arguments...);
  }
};

struct Avx512 {
  static constexpr bool kFma = true;
  template <auto kLoop, class... Arguments>
  [[gnu::target("avx512f,avx512dq,avx512vl,fma")]] static void run(Arguments... arguments) {
    kLoop(arguments...);
  }
};
#endif

template <class Set, class Real, int kIndex = 0>
void choose_phasors(const Polynomial* polynomial, Stages<Real>& stages) {
  if constexpr (kIndex < std::ssize(kPolynomials)) {
    if constexpr (kPolynomials[kIndex].is_double == std::is_same_v<Real, double>) {
      if (polynomial == &kPolynomials[kIndex]) {
        stages.phasors = Set::template run<polynomial_phasors<Set::kFma, Real, kIndex>>;
      }
    }
    choose_phasors<Set, Real, kIndex + 1>(polynomial, stages);
  }
}

template <class Set, class Real>
Stages<Real> stages_on(const CpuMethod& method, bool has_complex_weights) {
  constexpr bool kFma = Set::kFma;
  Stages<Real> stages{.phases = Set::template run<double_phases<kFma, Real>>,
                      .add_terms = Set::template run<add_terms<kFma, false, Real>>,
                      .add_to_totals = Set::template run<add_to_totals<Real>>};
  if (has_complex_weights) stages.add_terms = Set::template run<add_terms<kFma, true, Real>>;
  if (method.phases == PhaseType::compensated) {
    stages.phases = Set::template run<compensated_phases<kFma, Real>>;
  }
  if constexpr (std::is_same_v<Real, float>) {
    if (method.phases == PhaseType::f32) stages.phases = Set::template run<float_phases<kFma>>;
    if (method.compiled) stages.phasors = method.compiled->phasors;
  }
  choose_phasors<Set>(method.polynomial, stages);
  return stages;
}

}  // namespace

template <class Real>
Stages<Real> stages_for(const CpuMethod& method, bool has_complex_weights,
                        [[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::avx512) return stages_on<Avx512, Real>(method, has_complex_weights);
  if (set == InstructionSet::avx2) return stages_on<Avx2, Real>(method, has_complex_weights);
#endif
  return stages_on<Baseline, Real>(method, has_complex_weights);
}

template Stages<float> stages_for(const CpuMethod&, bool, InstructionSet);
template Stages<double> stages_for(const CpuMethod&, bool, InstructionSet);

}  // namespace polytrig::fourier_sum::cpu
