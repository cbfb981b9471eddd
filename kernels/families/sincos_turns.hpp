// A sine and cosine of fixed degree, for workloads' kernels.
#pragma once

#include <string>
#include <string_view>

#include "kernels/families/reduction.hpp"

namespace polytrig::kernels {

/// The largest |phase|, in turns, that every period reduces exactly.
constexpr double kMaxPhaseTurns = 0x1p20;

/// Source of `void NAME(float phase_turns, float *sine, float *cosine)`, for NVRTC and the host
/// compiler: an f32 minimax sine of odd `degree`, and a cosine of degree + 1. With Period::none the
/// phase must be within +-1/2 turn. Several such texts can share a file. Directed rounding
/// is for NVRTC only. Throws InputError.
std::string sincos_turns_source(std::string_view name, int degree, Period period,
                                Rounding rounding = Rounding::rn);

}  // namespace polytrig::kernels
