// The CPU's methods, and the choice among them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fourier_sum/backend.hpp"
#include "fourier_sum/cpu/polynomials.hpp"
#include "runtime/shared_library.hpp"

namespace polytrig::fourier_sum::cpu {

/// The arithmetic of the dot products. It is spelled phases=fma, phases=f64 and phases=f64x2.
enum class PhaseType { f32, f64, compensated };

/// A float path of paths.hpp that the library does not hold, built by the host compiler.
struct CompiledPath {
  std::string name;
  runtime::SharedLibrary library;
  void (*phasors)(const float* phases, float* cosines, float* sines, int count);
  double units_per_turn;
  double max_error;
};

/// Has a polynomial or a compiled path.
struct CpuMethod {
  const Polynomial* polynomial = nullptr;
  std::shared_ptr<const CompiledPath> compiled;
  std::optional<PhaseType> phases;  ///< Open until choose_method() decides it.

  [[nodiscard]] bool is_double() const { return polynomial != nullptr && polynomial->is_double; }
};

/// Such as "poly:9", "poly64:17,phases=f64x2" or "sinf". Only a path that is not among
/// kPolynomials needs a compiler. Throws InputError.
CpuMethod load_method(std::string_view spelling);

/// What the error of a call depends on, besides the method.
struct SumProfile {
  SumOptions options;
  CallKind kind;
  long long inputs = 0, outputs = 0;
  std::vector<Spread> x, k;
  bool fits_floats = false;  ///< Every coordinate is exactly a float.
};

struct ChosenMethod {
  CpuMethod method;
  int run_inputs = 0;  ///< How many inputs are summed before their sum is added to the totals.
  Choice choice;
};

/// The cheapest method that keeps the tolerance. With `named`, only its open phases are chosen.
ChosenMethod choose_method(const SumProfile& sum, const std::optional<CpuMethod>& named);

}  // namespace polytrig::fourier_sum::cpu
