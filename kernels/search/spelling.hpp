// How the choices of `generate` are spelled on the command line and in a header's contract.
#pragma once

#include <array>

#include "kernels/families/reduction.hpp"
#include "polytrig/generate.hpp"
#include "support/choice.hpp"

namespace polytrig {

constexpr auto spellings(Unit) { return std::array{"radians", "turns", "half-turns", "degrees"}; }
constexpr auto spellings(Type) { return std::array{"f16x2", "f32", "f64"}; }
constexpr auto spellings(Rounding) { return std::array{"rn", "rz", "ru", "rd"}; }
constexpr auto spellings(CodeTarget) { return std::array{"portable", "cuda"}; }
constexpr auto spellings(Period) { return std::array{"none", "full", "half", "quarter"}; }

namespace kernels {
using polytrig::parse_choice, polytrig::spelling_of;
}

}  // namespace polytrig
