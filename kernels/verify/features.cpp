#include "kernels/verify/features.hpp"

#include <fmt/format.h>

#include <array>
#include <cfloat>
#include <numeric>

#include "kernels/families/family.hpp"
#include "kernels/verify/exact.hpp"
#include "polytrig/error.hpp"
#include "remez/proof/bounds.hpp"

namespace polytrig::kernels {
namespace {

/// On a cell, the expression is within 2^-54 of its Taylor polynomial of this many terms.
constexpr int kCellTerms = 16;
constexpr double kLog2CellTolerance = -54;

/// Random inputs fall dozens of times in a cell that spans this share of the domain.
constexpr double kSampledCellShare = 0x1p-10;

constexpr int kInputsInCell = 16;
constexpr int kMaxCells = 1 << 16;

}  // namespace

std::vector<double> narrow_feature_inputs(const FunctionSpec& spec) {
  if (is_named(spec)) return {};
  const ExactFunction exact(spec);
  remez::Bounds bounds(formulas_of(spec).front());
  const auto is_plain = [&](double lo, double middle, double hi) {
    double size = DBL_MIN;
    for (const double x : {lo, middle, hi}) size = std::max(size, std::abs(exact(x)[0].nearest));
    const double log2_limit =
        std::log2(size) + kLog2CellTolerance - kCellTerms * std::log2(hi / 2 - lo / 2);
    return bounds.has_derivative_within(lo, hi, kCellTerms, log2_limit, 0);
  };

  std::vector<double> inputs;
  std::vector<std::array<double, 2>> pending = {{spec.lo, spec.hi}};
  for (int cells = 0; !pending.empty();) {
    const auto [lo, hi] = pending.back();
    pending.pop_back();
    const double middle = lo < 0 && hi > 0 ? 0 : std::midpoint(lo, hi);
    const bool few_doubles =
        ordinal_of(hi, Type::f64) - kInputsInCell / 2 < ordinal_of(lo, Type::f64);
    if (!few_doubles && !is_plain(lo, middle, hi)) {
      pending.insert(pending.end(), {{middle, hi}, {lo, middle}});
      continue;
    }
    if (++cells > kMaxCells) {
      throw InputError(fmt::format(
          "{} varies too quickly on this range, or cancels too much, to be verified: the limit of "
          "{} cells reaches only to x = {}; narrow the range or simplify the expression",
          spec.function, kMaxCells, lo));
    }
    if (hi / 2 - lo / 2 >= kSampledCellShare * (spec.hi / 2 - spec.lo / 2)) continue;
    for (int i = 0; i <= kInputsInCell; ++i)
      inputs.push_back(std::lerp(lo, hi, 1.0 * i / kInputsInCell));
  }
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

}  // namespace polytrig::kernels
