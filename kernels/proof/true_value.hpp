// Taylor models of the function that a program is meant to compute.
#pragma once

#include <deque>
#include <map>

#include "kernels/proof/cell.hpp"
#include "remez/expression/enclosure/encloser.hpp"

namespace polytrig::kernels::proof {

/// For one thread at a time.
class TrueValue {
 public:
  explicit TrueValue(const FunctionSpec& spec);

  /// Of result number `result`. It is unbounded where the function may have a pole or no value.
  Model on(const Cell& cell, int result);

 private:
  struct Enclosed {
    remez::Encloser encloser;
    int node;
  };

  static Model taylor_model(Enclosed& function, const Cell& cell, int terms,
                            const remez::Encloser::Zeros* zeros);

  std::deque<Enclosed> functions_;  ///< For each result; for each of its quadrants.
  int quadrants_;
  /// An expression's finite values at 0 and at the ends. They count only where there is no
  /// enclosure.
  std::map<double, Model> limits_;
};

}  // namespace polytrig::kernels::proof
