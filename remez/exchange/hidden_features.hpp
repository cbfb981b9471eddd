// Looks for spikes, poles and holes that lie between the points of a grid.
#pragma once

#include <memory>
#include <optional>

#include "remez/expression/evaluator.hpp"

namespace polytrig::remez {

/// At such a feature some inner quantity of the formula, such as a denominator or an exponent, is
/// far from its sampled values. Interval enclosures rule that out for most of a cell, and bisection
/// examines the rest.
class FeatureSearch {
 public:
  /// The evaluator is that of the formula. Both must outlive this object.
  FeatureSearch(const Formula& formula, Evaluator& evaluator, const Real& domain_width);
  ~FeatureSearch();
  FeatureSearch(const FeatureSearch&) = delete;
  FeatureSearch& operator=(const FeatureSearch&) = delete;

  /// A point of the cell at which an inner quantity is far from its values at the cell's ends and
  /// middle. Cells come in ascending order. The work is limited, so finding none is no proof.
  std::optional<Real> find_feature(const Real& lo, const Real& hi, bool check_angles);

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace polytrig::remez
