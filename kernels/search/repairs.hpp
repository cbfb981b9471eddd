// Steps after a form's own, which give it a bound or an exact result that it lacks.
#pragma once

#include <optional>
#include <vector>

#include "kernels/families/family.hpp"
#include "kernels/families/ratio.hpp"

namespace polytrig::kernels {

struct Repairs {
  ResultBound bound;                 ///< Each finite end costs a minimum or a maximum.
  std::vector<SpecialValue> values;  ///< Each costs a comparison and a selection.
  /// For atan2, whose values are those of the function of this ratio. Each octant that has any
  /// costs up to two more selections.
  std::optional<Ratio> ratio;

  [[nodiscard]] bool is_empty() const {
    return std::isinf(bound.lo) && std::isinf(bound.hi) && values.empty();
  }
};

/// The program must be in f32 or f64.
Program repaired(const Program& program, const Repairs& repairs);

}  // namespace polytrig::kernels
