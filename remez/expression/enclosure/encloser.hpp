// The Taylor series of a formula's nodes on an interval, in ball arithmetic.
#pragma once

#include <optional>
#include <vector>

#include "remez/expression/enclosure/series.hpp"
#include "remez/expression/formula.hpp"

namespace polytrig::remez {

/// For one thread at a time.
class Encloser {
 public:
  /// A point at which nodes may vanish, and the multiplicity of each zero. Dividing those zeros out
  /// gives a finite enclosure at a removable singularity, and a narrow one near it.
  struct Zeros {
    Real point;
    std::vector<int> counts;  ///< For each step.
    int lost_terms = 0;
    /// False if a coefficient was treated as 0 that is only known to be below 2^-900.
    bool is_exact = true;
  };

  /// Leaves out the nodes after `last_node`.
  Encloser(const Formula& formula, int last_node);

  /// Finds up to `terms` terms of every node on [lo, hi]. `terms` is at least 2.
  void enclose(const Real& lo, const Real& hi, int terms);

  /// The same with the help of `zeros`, whose point is in the interval or near it.
  void enclose(const Real& lo, const Real& hi, int terms, const Zeros& zeros);

  [[nodiscard]] const Series& series(int node) const { return series_[step_of_node_[node]]; }

  /// Takes about a millisecond, unless the point is 0 or that of the last call.
  const Zeros& zeros_at(const Real& point);

 private:
  /// (x - point)^order times a function whose series is `rest`.
  struct Factored {
    int order = 0;
    Series rest;
  };

  static Series expanded(const Factored& factored, const Ball& offset);
  int append_steps(Node node);
  template <class Operand>
  [[nodiscard]] Series step_series(int step, const Series& x, const Operand& operand) const;
  [[nodiscard]] Factored factored_step(int step, const Series& x, const Ball& offset,
                                       const std::vector<Factored>& earlier) const;

  /// The formula with cot and csc written as quotients, and with a - b just before each min or max
  /// of a, b.
  Formula steps_;
  std::vector<int> step_of_node_;
  std::vector<Series> series_;
  std::optional<Zeros> at_origin_, elsewhere_;
};

}  // namespace polytrig::remez
