// What the roundings of a program of doubles did at an input, and what they could have done.
#pragma once

#include <vector>

#include "kernels/program/interpret.hpp"

namespace polytrig::kernels {

/// To first order, a result is its value in exact arithmetic plus each step's rounding error times
/// the result's sensitivity to that step. Which way a step rounds changes from one input to the
/// next, but how far it can round changes slowly. So does this enclosure: the result is
/// `value + offset`, give or take `spread`, however the steps round.
///
/// The sums are long doubles for their range, since half the smallest double counts here.
struct Enclosure {
  double value = 0;  ///< As computed.
  long double offset = 0;
  long double spread = 0;
};

/// For each result of an f64 program, its enclosure at each input. `arguments` has a row for each
/// of the program's parameters. A step that is exact at an input adds nothing there, and neither
/// does one whose error later steps take out again.
std::vector<std::vector<Enclosure>> enclose_roundings(const Program& program,
                                                      const Results& arguments);

}  // namespace polytrig::kernels
