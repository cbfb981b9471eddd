// Looks between a survey's points for what they missed.
#pragma once

#include <memory>
#include <optional>

#include "remez/expression/evaluator.hpp"

namespace polytrig::remez {

/// A spike, a pole or a hole needs an inner quantity of the formula, such as a denominator or an
/// exponent, to go somewhere new. Enclosures rule that out for most of a cell and lead to the rest.
class Lookout {
 public:
  /// The evaluator is that of the formula. Both must outlive the lookout.
  Lookout(const Formula& formula, Evaluator& evaluator, const Real& domain_width);
  ~Lookout();
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;

  /// A point of the cell at which an inner quantity is far from its values at the cell's ends and
  /// middle. Cells come in ascending order. The work is limited, so finding none is no proof.
  std::optional<Real> find_surprise(const Real& lo, const Real& hi, bool watch_angles);

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace polytrig::remez
