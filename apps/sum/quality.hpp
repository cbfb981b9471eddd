// The error of a result, by the measure that the tolerance limits: for each column,
//   |out - exact| / max(|exact|, sqrt(outputs) |w|),  with L2 norms.
#pragma once

#include <complex>
#include <vector>

#include "apps/mriq/reference.hpp"
#include "apps/mriq/strata.hpp"
#include "apps/sum/request.hpp"
#include "polytrig/progress.hpp"

namespace polytrig::apps::sum {

using mriq::Check;

/// Full if that takes about a second or less, and otherwise a sample.
Check usual_check(const Sizes& sizes);

struct Reference {
  Sizes sizes;
  std::vector<mriq::Draw> rows;             ///< Each stands for a stratum of the outputs.
  std::vector<std::complex<double>> exact;  ///< As [row][column].

  [[nodiscard]] bool is_sampled() const { return rows.size() < sizes.outputs; }
};

/// `check` must not be none. A sample has up to 4,096 rows, and favours those where `estimate` is
/// large, as MRI-Q's does.
Reference make_reference(const Input& input, const Definition& definition, Check check,
                         const numpy::Array& estimate, const Progress& progress = ignore_progress);

/// Of the worst column whose weights are all finite. A NaN in such a column is an infinite error.
struct Quality {
  double error = 0;
  double rel_l2_error = 0;  ///< Against |exact| alone, so it is large where a column cancels.
  int worst_column = 0;     ///< By `error`.
  int unchecked_columns = 0;
};

Quality assess(const numpy::Array& out, const numpy::Array& w, const Reference& reference);

/// The same, but if a sample misses the tolerance by no more than its own scatter, `reference`
/// grows until it is clear whether the result does, or it has 4,096 rows.
Quality assess_against(double tolerance, const Input& input, const Definition& definition,
                       const numpy::Array& out, Reference& reference,
                       const Progress& progress = ignore_progress);

}  // namespace polytrig::apps::sum
