// A model of a special-function unit's sine: a table of minimax segments over a quarter turn, and a
// fixed-point polynomial. It says what a cheaper unit would cost in silicon and in error.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/sfu/skeletons/datapath.cuh"

namespace polytrig::kernels {

/// The defaults are a unit of float accuracy: 64 quadratic segments, and a float's fraction bits.
struct UnitDesign {
  int segments = 64;          ///< In a quarter turn; a power of two up to 4,096.
  int degree = 2;             ///< 0, 1 or 2.
  int coefficient_bits = 23;  ///< After the binary point; 4 to 26.
  int datapath_bits = 23;     ///< Of the phase within a quarter turn; up to 24.
};

/// Reads "SEGMENTS/DEGREE/COEFFICIENT_BITS/DATAPATH_BITS". Throws InputError.
UnitDesign parse_unit_design(std::string_view text);
std::string to_string(const UnitDesign& design);

struct SineUnit {
  UnitDesign design;
  Datapath datapath;
  std::vector<int> table;
  std::array<int, 3> widths;  ///< The table's stored bits for each of c0, c1 and c2.

  [[nodiscard]] int table_bits() const;

  /// The partial-product bits of the multipliers and the squarer, each about one adder cell.
  [[nodiscard]] int multiplier_cells() const;
};

/// Throws InputError for a design past the limits. Safe to call from several threads at once.
SineUnit build_unit(const UnitDesign& design);

/// The largest |unit - sine| over all real phases. The result for each input of the datapath is
/// compared with the sine at both ends of the interval of phases that round to that input.
double exhaustive_error(const SineUnit& unit);

/// Source of `void NAME(float phase_turns, float* sine, float* cosine)`. It includes
/// skeletons/datapath.cuh.
std::string unit_source(const SineUnit& unit, std::string_view name);

}  // namespace polytrig::kernels
