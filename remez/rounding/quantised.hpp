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
  Real error;  ///< At the points that were watched.
};

/// They form a lattice, cut off by a box where the significands run out. Its basis, the powers of
/// x, is far from orthogonal: that is why rounding does badly. This searches in a reduced basis.
class QuantisedSpace {
 public:
  struct Setting {
    FloatFormat format;
    Quanta quanta;
    Real floor;  ///< No error is below this.
    Real unit;   ///< About how far above the floor errors are of interest.
    int bits;    ///< Enough for the lattice.
  };

  QuantisedSpace(const Objective& objective, Setting setting, const std::vector<Sample>& points,
                 const Coefficients& centre);

  /// Coefficients that beat an error at `points`, which may have grown since the last call.
  std::optional<Proposal> search(const std::vector<Sample>& points, const Real& error_to_beat,
                                 int max_nodes);

 private:
  [[nodiscard]] Matrix<Real> gram_matrix(const std::vector<Sample>& points) const;
  [[nodiscard]] Coefficients coefficients(const Vector<Real>& significands) const;
  void set_box();
  void watch(const std::vector<Sample>& points);

  const Objective& objective_;
  Setting setting_;
  int size_;
  ReducedLattice lattice_;
  IntegerProgram program_;
};

}  // namespace polytrig::remez
