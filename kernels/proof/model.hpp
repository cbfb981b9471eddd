// The arithmetic of the prover: Taylor models that also keep track of rounding errors.
#pragma once

#include <vector>

#include "remez/expression/enclosure/ball.hpp"

namespace polytrig::kernels::proof {

using remez::Ball;

/// A bound on a magnitude. It is a long double because errors can be far below the least double.
using Size = long double;

/// Bounds are multiplied by this, which covers the roundings in computing them.
constexpr Size kOutward = 1 + 0x1p-52L;

/// Higher terms of a polynomial are bounded, and dropped.
constexpr int kModelDegree = 12;

struct Span {
  Size lo = 0, hi = 0;

  [[nodiscard]] Size most() const { return hi > -lo ? hi : -lo; }
  [[nodiscard]] Size least() const { return lo > 0 ? lo : hi < 0 ? -hi : 0; }
};

/// A number that depends on the input. For every input of a cell, it equals
///
///   terms(t) + drift * d + sum of noise[i] * e[i] + slack * s
///
/// for some t, d, e[i] and s in [-1, 1]. t says where in the cell the input is, d in which of the
/// cell's turns, and e[i] which way step i rounded. All models of one input share these, so errors
/// that a program cancels also cancel here. Only s differs from one model to the next.
struct Model {
  std::vector<Ball> terms = {Ball()};
  Ball drift;
  std::vector<Size> noise;
  Size slack = 0;
};

inline Model model_of(const Ball& value) { return {.terms = {value}}; }

/// A number of which only its span is known.
Model model_of(const Span& span);

/// Holds every number.
inline Model unbounded() { return {.slack = HUGE_VALL}; }

Model operator-(Model a);
Model operator+(Model a, const Model& b);
inline Model operator-(Model a, const Model& b) { return std::move(a) + -b; }
Model operator*(const Model& a, const Model& b);

/// Unbounded unless the model is away from 0 and, for a root, positive.
Model reciprocal(const Model& a);
Model square_root(const Model& a);

/// Holds every value of the ball or the model. The ends are infinite, never NaN, if nothing does.
Span span_of(const Ball& ball);
Span span_of(const Model& model);

/// `value`, exactly.
Ball exact_ball(Size value);

}  // namespace polytrig::kernels::proof
