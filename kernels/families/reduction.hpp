// Argument reduction: taking a whole number of periods from an angle.
#pragma once

#include <optional>
#include <string>

#include "kernels/families/angle.hpp"
#include "kernels/program/program.hpp"

namespace polytrig::kernels {

struct Reduction {
  Period period = Period::none;
  int parts = 1;  ///< The period is the sum of this many constants (Cody and Waite).
  /// Takes n - 1/2 periods instead of n, which turns a cosine into a sine.
  bool offset = false;
  /// Also finds the rounding error of the reduced angle.
  bool tracks_error = false;
};

struct ReducedAngle {
  Operand angle;
  Operand count;                  ///< Its last bits are those of the number of periods.
  std::optional<Operand> excess;  ///< `angle` is too large by this much; +0 at x = +-0.
};

/// Adding this to a number of less than a third of its size rounds that number to an integer.
double magic_constant(Type type);

/// `count` is given `count_bias` periods more than were taken.
ReducedAngle reduce(ProgramBuilder& builder, Operand x, Unit unit, const Reduction& reduction,
                    int count_bias = 0);

/// Whether the reduction is valid for every |x| <= extent: in f32, up to 2^22 periods.
bool reaches(Period period, Unit unit, Type type, double extent);

/// A bound on the reduced angle for |x| <= extent. It is a little more than half a period, because
/// the count comes from a rounded reciprocal.
double reduced_bound(const Reduction& reduction, Unit unit, Type type, double extent);

/// The same angle in radians, with its rounding error. `rest` is added to it, if given.
ReducedAngle to_radians(ProgramBuilder& builder, const ReducedAngle& reduced, Unit unit,
                        std::optional<Operand> rest = {});

std::string describe(const Reduction& reduction);

}  // namespace polytrig::kernels
