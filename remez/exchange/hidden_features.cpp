#include "remez/exchange/hidden_features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "remez/expression/enclosure/encloser.hpp"
#include "remez/expression/enclosure/rough.hpp"

namespace polytrig::remez {

/// An operand of the node `user`: the value of `node`, minus that of `minus` if there is one.
struct InnerQuantity {
  int user, node, minus = -1;
};

/// The values that an inner quantity can take in a cell without making a new feature.
struct Band {
  InnerQuantity quantity;
  Real lo, hi;
};

namespace {

/// The most enclosures to compute for one cell, and for a whole grid.
constexpr int kMaxEnclosuresInCell = 400, kMaxEnclosures = 8000;

/// Next to a known singularity every enclosure is inconclusive, so bisection stops at this depth.
constexpr int kHalvingsAtSingularity = 24;

/// The operands that can give the formula a sharp feature. Linear ones and powers of x are left
/// out, since they are monotonic on each side of 0.
std::vector<InnerQuantity> inner_quantities(const Formula& formula) {
  std::vector<bool> linear;
  std::vector<InnerQuantity> quantities;
  const auto varies = [&](int index) { return index >= 0 && formula.nodes[index].varies; };
  const auto is_linear = [&](int index) { return index < 0 || linear[index]; };
  const auto add = [&](int user, int operand) {
    const Node& node = formula.nodes[operand];
    const bool monomial =
        node.op == Op::power && formula.nodes[node.left].op == Op::x && !varies(node.right);
    if (!linear[operand] && !monomial) quantities.push_back({user, operand});
  };
  for (int index = 0; index < std::ssize(formula.nodes); ++index) {
    const Node& node = formula.nodes[index];
    const bool keeps_lines =
        node.op == Op::x || node.op == Op::negate || node.op == Op::add ||
        node.op == Op::subtract || (node.op == Op::multiply && !varies(node.left)) ||
        ((node.op == Op::multiply || node.op == Op::divide) && !varies(node.right));
    const bool of_lines = is_linear(node.left) && is_linear(node.right);
    linear.push_back(!node.varies || (keeps_lines && of_lines));
    if (node.op == Op::call || node.op == Op::power) add(index, node.left);
    if (node.op == Op::divide || node.op == Op::power) add(index, node.right);
    if ((node.op == Op::min || node.op == Op::max) && !of_lines) {
      quantities.push_back({index, node.left, node.right});
    }
  }
  return quantities;
}

/// How far an exponent may move: by 1 up to about 64, and beyond that in proportion to its size.
Real exponent_slack(const Real& exponent) { return std::max<Real>(1, (abs(exponent) - 64) / 2); }

Real argument_slack(Behaviour behaviour, const Real& argument, const Real& indicator) {
  switch (behaviour) {
    case Behaviour::wave:
      return 1;
    case Behaviour::tangent:
      return sqrt(indicator) / 2;
    case Behaviour::exponential:
      return exponent_slack(argument);
    case Behaviour::sigmoid:
      return std::max<Real>(1, abs(argument) / 2);
    case Behaviour::arc:
      return abs(indicator) / (2 + 2 * abs(argument));
    case Behaviour::gamma:
      return std::min<Real>(1, abs(indicator) / 2);
    default:
      return abs(indicator) / 2;
  }
}

RoughEnclosure rough_enclosure_of(const InnerQuantity& quantity,
                                  const std::vector<RoughEnclosure>& nodes) {
  return quantity.minus < 0 ? nodes[quantity.node] : nodes[quantity.node] - nodes[quantity.minus];
}

}  // namespace

class FeatureSearch::Search {
 public:
  Search(const Formula& formula, Evaluator& evaluator, std::vector<InnerQuantity> quantities,
         Real width)
      : formula_(formula),
        evaluator_(evaluator),
        quantities_(std::move(quantities)),
        rough_stride_(width),
        stride_(std::move(width)) {}

  std::optional<Real> find_feature(const Real& lo, const Real& hi, bool check_angles) {
    if (enclosures_ > kMaxEnclosures || (lo >= monotonic_from_ && hi <= monotonic_to_)) return {};

    // Doubles decide most cells, and then Arb need not even be loaded.
    std::vector<RoughEnclosure> rough;
    const auto roughly_monotonic_up_to = [&](const Real& end) {
      rough = enclose_roughly(formula_, last_node(quantities_), lo, end);
      return std::ranges::all_of(quantities_, [&](const InnerQuantity& quantity) {
        return rough_enclosure_of(quantity, rough).is_monotonic();
      });
    };
    if (covers_cell(lo, hi, rough_stride_, roughly_monotonic_up_to)) return {};
    std::vector<Band> bands = bands_of(lo, hi);
    std::erase_if(bands, [&](const Band& band) {
      const Node& user = formula_.nodes[band.quantity.user];
      const bool angle = user.op == Op::call && (user.function->behaviour == Behaviour::wave ||
                                                 user.function->behaviour == Behaviour::tangent);
      const RoughEnclosure values = rough_enclosure_of(band.quantity, rough);
      return (angle && !check_angles) || !is_finite(band.lo) || !is_finite(band.hi) ||
             values.is_monotonic() || (band.lo <= values.lo && values.hi <= band.hi);
    });
    if (bands.empty()) return {};

    if (!encloser_) encloser_ = std::make_unique<Encloser>(formula_, last_node(quantities_));
    const auto monotonic_up_to = [&](const Real& end) {
      encloser_->enclose(lo, end, 2);
      return std::ranges::all_of(
          quantities_, [this](const InnerQuantity& quantity) { return is_monotonic(quantity); });
    };
    if (covers_cell(lo, hi, stride_, monotonic_up_to)) return {};
    last_enclosure_ = enclosures_ + kMaxEnclosuresInCell;
    return search(bands, lo, hi, at_singularity_ ? kHalvingsAtSingularity : Precision::bits());
  }

 private:
  static int last_node(const std::vector<InnerQuantity>& quantities) {
    int last = 0;
    for (const InnerQuantity& quantity : quantities)
      last = std::max({last, quantity.node, quantity.minus});
    return last;
  }

  [[nodiscard]] Ball coefficient(const InnerQuantity& quantity, int k) const {
    const Ball term = encloser_->series(quantity.node)[k];
    return quantity.minus < 0 ? term : term - encloser_->series(quantity.minus)[k];
  }

  [[nodiscard]] bool is_monotonic(const InnerQuantity& quantity) const {
    const Ball slope = coefficient(quantity, 1);
    return slope <= 0 || 0 <= slope;
  }

  /// Tries to cover many cells with one enclosure, whose width grows as long as that succeeds.
  template <class Test>
  bool covers_cell(const Real& lo, const Real& hi, Real& stride, const Test& is_monotonic_up_to) {
    const auto covers = [&](const Real& end) {
      if (!is_monotonic_up_to(end)) return false;
      monotonic_from_ = lo;
      monotonic_to_ = end;
      stride = 4 * (end - lo);
      return true;
    };
    if (lo + stride > hi && covers(lo + stride)) return true;
    stride /= 4;
    return covers(hi);
  }

  /// How far an inner quantity may be from its value at the point last evaluated.
  [[nodiscard]] Real slack(const InnerQuantity& quantity) const {
    const Node& user = formula_.nodes[quantity.user];
    const Real& value = evaluator_.value(quantity.node);
    const std::optional<Real> indicator = evaluator_.indicator(quantity.user);
    if (user.op == Op::call)
      return argument_slack(user.function->behaviour, value, indicator.value_or(0));
    if (user.op != Op::power) return abs(indicator.value_or(0)) / 2;
    if (quantity.node == user.right) {
      const Real rate = std::max(1.0, std::abs(log2_abs(evaluator_.value(user.left))));
      return exponent_slack(value * rate) / rate;
    }
    if (!indicator) return std::max<Real>(1, abs(value));
    return abs(*indicator) / std::max<Real>(2, abs(evaluator_.value(user.right)));
  }

  std::vector<Band> bands_of(const Real& lo, const Real& hi) {
    std::vector<Band> bands;
    at_singularity_ = false;
    for (const Real& x : {lo, ldexp(lo + hi, -1), hi}) {
      evaluator_.evaluate(x);
      for (std::size_t i = 0; i < quantities_.size(); ++i) {
        const InnerQuantity& quantity = quantities_[i];
        Real value = evaluator_.value(quantity.node);
        double log2_error = evaluator_.log2_error(quantity.node);
        if (quantity.minus >= 0) {
          value -= evaluator_.value(quantity.minus);
          log2_error = std::max(log2_error, evaluator_.log2_error(quantity.minus));
        }
        const Real noise = log2_error < HUGE_VAL ? power_of_two(log2_error + kLostBits) : NAN;
        const Real room = slack(quantity);
        at_singularity_ |= room <= noise;
        const Real below = value - room - noise, above = value + room + noise;
        if (i == bands.size()) bands.push_back({quantity, below, above});
        if (!is_finite(below) || below < bands[i].lo) bands[i].lo = below;
        if (above > bands[i].hi) bands[i].hi = above;
      }
    }
    return bands;
  }

  /// Branch and bound. The quantities are known to be within their bands at `lo` and `hi`.
  std::optional<Real> search(std::vector<Band> open, const Real& lo, const Real& hi, int halvings) {
    const Real middle = ldexp(lo + hi, -1);
    if (halvings == 0 || ++enclosures_ > last_enclosure_ || middle == lo || middle == hi)
      return std::nullopt;
    const auto drop_harmless = [&] {
      std::erase_if(open, [&](const Band& band) {
        const Ball values = coefficient(band.quantity, 0);
        return is_monotonic(band.quantity) ||
               (point_ball(band.lo) <= values && values <= point_ball(band.hi));
      });
    };
    encloser_->enclose(lo, hi, 2);
    drop_harmless();
    if (open.empty()) return std::nullopt;
    // So many inconclusive enclosures suggest cancellation, and most of that happens around 0.
    if (last_enclosure_ - enclosures_ < kMaxEnclosuresInCell - 2 * kHalvingsAtSingularity ||
        cancels_) {
      cancels_ = true;
      encloser_->enclose(lo, hi, 2, encloser_->zeros_at(0));
      drop_harmless();
      if (open.empty()) return std::nullopt;
    }

    encloser_->enclose(middle, middle, 2);
    for (const Band& band : open) {
      const Ball value = coefficient(band.quantity, 0);
      if (value < point_ball(band.lo) || point_ball(band.hi) < value) return middle;
    }
    if (auto feature = search(open, lo, middle, halvings - 1)) return feature;
    return search(std::move(open), middle, hi, halvings - 1);
  }

  const Formula& formula_;
  Evaluator& evaluator_;
  std::vector<InnerQuantity> quantities_;
  std::unique_ptr<Encloser> encloser_;
  Real rough_stride_, stride_, monotonic_from_, monotonic_to_;
  int enclosures_ = 0, last_enclosure_ = 0;
  bool at_singularity_ = false, cancels_ = false;
};

FeatureSearch::FeatureSearch(const Formula& formula, Evaluator& evaluator,
                             const Real& domain_width) {
  std::vector<InnerQuantity> quantities = inner_quantities(formula);
  if (quantities.empty()) return;
  search_ = std::make_unique<Search>(formula, evaluator, std::move(quantities), domain_width);
}

FeatureSearch::~FeatureSearch() = default;

std::optional<Real> FeatureSearch::find_feature(const Real& lo, const Real& hi, bool check_angles) {
  return search_ ? search_->find_feature(lo, hi, check_angles) : std::nullopt;
}

}  // namespace polytrig::remez
