// The functions of one argument that expressions may call.
#pragma once

#include <span>
#include <string_view>

#include "remez/expression/real.hpp"

namespace polytrig::remez {

/// How a function varies and where it is not smooth. This decides how it amplifies rounding errors,
/// and how densely its argument has to be sampled.
enum class Behaviour {
  wave,         ///< Periodic and smooth.
  tangent,      ///< Periodic, with poles.
  exponential,  ///< Varies on a scale of 1 until it overflows or levels off.
  sigmoid,      ///< Varies on the scale of its argument, and smoothly through 0.
  root,         ///< Has a kink or a cusp at 0.
  logarithm,    ///< Unbounded at 0.
  logarithm1p,  ///< Unbounded at -1.
  arc,          ///< Singular at -1 and 1.
  gamma,        ///< Has poles at 0, -1, -2 and so on.
};

enum class Parity { none, odd, even };

inline Parity parity_of_power(int power) { return power % 2 == 0 ? Parity::even : Parity::odd; }

struct Function {
  std::string_view name;
  double (*in_double)(double);
  int (*precise)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  Behaviour behaviour;
  Parity parity = Parity::none;
};

std::span<const Function> functions();

/// The function of this lower-case name or of a usual other spelling of it, or null.
const Function* find_function(std::string_view name);

}  // namespace polytrig::remez
