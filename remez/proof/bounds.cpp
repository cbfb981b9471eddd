#include "remez/proof/bounds.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "remez/expression/enclosure/encloser.hpp"

namespace polytrig::remez {
namespace {

constexpr int kBoundsBits = 128;
constexpr int kMaxBoundedCells = 4096;

/// The number of [lo, hi] with the fewest bits, which is where a removable singularity tends to be.
double simplest_between(double lo, double hi) {
  if (lo <= 0 && hi >= 0) return 0;
  if (hi < 0) return -simplest_between(-hi, -lo);
  for (double step = std::ldexp(1.0, std::ilogb(hi));; step /= 2) {
    const double multiple = std::floor(hi / step) * step;
    if (multiple >= lo) return multiple;
  }
}

}  // namespace

struct Bounds::State {
  int node;
  Encloser encloser;

  /// Whether the expression's series on [lo, hi] passes `test`, with the least work that shows it.
  template <class Test>
  bool passes(double lo, double hi, int terms, const Test& test) {
    constexpr int kSimpleBits = 8;
    encloser.enclose(lo, hi, terms);
    if (test(encloser.series(node))) return true;
    const bool may_have_pole = encloser.series(node).terms() == 0;
    const auto passes_with_zeros_at = [&](double point) {
      const Encloser::Zeros& zeros = encloser.zeros_at(point);
      if (zeros.lost_terms == 0) return false;
      encloser.enclose(lo, hi, terms, zeros);
      return test(encloser.series(node));
    };
    if (passes_with_zeros_at(0)) return true;

    // Looking for zeros is slow, so it is kept for round numbers.
    const double point = may_have_pole ? simplest_between(lo, hi) : 0;
    int exponent = 0;
    const double digits = std::ldexp(std::frexp(point, &exponent), kSimpleBits);
    return point != 0 && digits == std::floor(digits) && passes_with_zeros_at(point);
  }
};

Bounds::Bounds(std::string_view expression) {
  Formula formula;
  const int node = parse(expression, formula);
  state_ = std::make_unique<State>(State{node, Encloser(formula, node)});
}

Bounds::~Bounds() = default;

bool Bounds::has_derivative_within(double lo, double hi, int order, double log2_limit,
                                   int halvings) {
  const Precision precision(kBoundsBits);
  const auto is_small = [&](const Series& f) { return log2_bound(f[order]) <= log2_limit; };
  if (state_->passes(lo, hi, order + 1, is_small)) return true;
  const double middle = std::midpoint(lo, hi);
  return halvings > 0 && has_derivative_within(lo, middle, order, log2_limit, halvings - 1) &&
         has_derivative_within(middle, hi, order, log2_limit, halvings - 1);
}

bool Bounds::stays_within(double lo, double hi, double limit) {
  constexpr int kOrder = 4;
  const Precision precision(kBoundsBits);
  const auto is_within = [&](const Ball& value) { return -limit <= value && value <= limit; };
  std::vector<std::array<double, 2>> pending = {{lo, hi}};
  for (int cells = 0; !pending.empty(); ++cells) {
    if (cells == kMaxBoundedCells) return false;
    const auto [left, right] = pending.back();
    pending.pop_back();
    const double middle = std::midpoint(left, right);
    state_->encloser.enclose(middle, middle, kOrder);
    const Series centre = state_->encloser.series(state_->node);
    if (limit < centre[0] || centre[0] < -limit) return false;

    // Taylor's formula about the middle, with Lagrange's remainder.
    const Ball offset = Ball(left, right) - middle;
    const auto is_bounded = [&](const Series& f) {
      Ball sum = f[kOrder];
      for (int k = kOrder - 1; k >= 0; --k) sum = sum * offset + centre[k];
      return is_within(f[0]) || is_within(sum);
    };
    if (state_->passes(left, right, kOrder + 1, is_bounded)) continue;
    if (middle == left || middle == right) return false;
    pending.insert(pending.end(), {{middle, right}, {left, middle}});
  }
  return true;
}

}  // namespace polytrig::remez
