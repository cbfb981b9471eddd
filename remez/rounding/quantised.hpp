// The polynomials whose coefficients have given exponents in a floating-point format.
#pragma once

#include <optional>
#include <vector>

#include "remez/exchange/objective.hpp"
#include "remez/expression/float_format.hpp"
#include "remez/rounding/branching.hpp"
#include "remez/rounding/lattice.hpp"

namespace polytrig::remez {

/// log2 of the step of each coefficient.
using Quanta = std::vector<int>;

struct Proposal {
  Coefficients coefficients;
  Real error;  ///< At the points that the search was given.
};

/// These polynomials form a lattice, bounded by a box where the significands run out of digits. Its
/// basis, the powers of x, is far from orthogonal, which is why rounding each coefficient does
/// badly. This class searches in a reduced basis instead.
///
/// The error of a rational function is taken to be linear about `centre`. That is nearly true as
/// long as the denominator changes little, so a change in it counts towards the length of a step.
class QuantisedSpace {
 public:
  struct Setting {
    FloatFormat format;
    Quanta quanta;
    Real floor;  ///< No error is below this.
    Real unit;   ///< The scale of the errors above the floor.
    int bits;    ///< The working precision for the lattice.
  };

  QuantisedSpace(const Objective& objective, Setting setting, const std::vector<Sample>& points,
                 Coefficients centre);

  /// Coefficients that beat an error at `points`, which may have grown since the last call.
  std::optional<Proposal> search(const std::vector<Sample>& points, const Real& error_to_beat,
                                 int max_nodes);

 private:
  [[nodiscard]] Matrix<Real> gram_matrix(const std::vector<Sample>& points) const;
  [[nodiscard]] Matrix<Real> polynomial_products(const std::vector<Sample>& points) const;
  [[nodiscard]] Matrix<Real> rational_products(const std::vector<Sample>& points) const;
  [[nodiscard]] Coefficients coefficients(const Vector<Real>& significands) const;
  void set_box();
  void add_rows(const std::vector<Sample>& points);

  const Objective& objective_;
  Setting setting_;
  int size_;
  Coefficients centre_;
  ReducedLattice lattice_;
  IntegerProgram program_;
};

}  // namespace polytrig::remez
