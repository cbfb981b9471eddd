// What a generated function computes, and for which inputs.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/families/angle.hpp"
#include "kernels/program/number_type.hpp"

namespace polytrig::kernels {

inline bool has_sine(const FunctionSpec& spec) {
  return spec.function == "sin" || spec.function == "sincos";
}
inline bool has_cosine(const FunctionSpec& spec) {
  return spec.function == "cos" || spec.function == "sincos";
}
inline bool is_trigonometric(const FunctionSpec& spec) {
  return has_sine(spec) || has_cosine(spec);
}
int result_count(const FunctionSpec& spec);
inline bool takes_every_input(const FunctionSpec& spec) { return std::isinf(spec.hi); }
inline bool contains_zero(const FunctionSpec& spec) { return spec.lo <= 0 && spec.hi >= 0; }

/// The largest |x| of the domain.
inline double extent(const FunctionSpec& spec) { return std::max(-spec.lo, spec.hi); }

}  // namespace polytrig::kernels
