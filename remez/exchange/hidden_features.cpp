#include "remez/exchange/hidden_features.hpp"

#include <cmath>

#include "remez/expression/enclosure/encloser.hpp"

namespace polytrig::remez {

/// The value of `node`, less that of `minus` if there is one, as an operand of `user`.
struct Watch {
  int user, node, minus = -1;
};

/// The values that a watched quantity may take in a cell.
struct Corridor {
  Watch watch;
  Ball lo, hi;
};

namespace {

/// Enclosures for one cell, and for a whole survey.
constexpr int kMaxLooksInCell = 400, kMaxLooks = 8000;

/// Next to a known singularity no enclosure settles anything, so the search stays this shallow.
constexpr int kHalvingsAtSingularity = 24;

/// The operands through which a formula can turn sharply. Those that are plainly monotonic on
/// each side of 0 need no watching.
std::vector<Watch> watches_of(const Formula& formula) {
  std::vector<bool> linear;
  std::vector<Watch> watches;
  const auto varies = [&](int index) { return index >= 0 && formula.nodes[index].varies; };
  const auto is_linear = [&](int index) { return index < 0 || linear[index]; };
  const auto watch = [&](int user, int operand) {
    const Node& node = formula.nodes[operand];
    const bool monomial =
        node.op == Op::power && formula.nodes[node.left].op == Op::x && !varies(node.right);
    if (!linear[operand] && !monomial) watches.push_back({user, operand});
  };
  for (int index = 0; index < std::ssize(formula.nodes); ++index) {
    const Node& node = formula.nodes[index];
    const bool keeps_lines =
        node.op == Op::x || node.op == Op::negate || node.op == Op::add ||
        node.op == Op::subtract || (node.op == Op::multiply && !varies(node.left)) ||
        ((node.op == Op::multiply || node.op == Op::divide) && !varies(node.right));
    const bool of_lines = is_linear(node.left) && is_linear(node.right);
    linear.push_back(!node.varies || (keeps_lines && of_lines));
    if (node.op == Op::call || node.op == Op::power) watch(index, node.left);
    if (node.op == Op::divide || node.op == Op::power) watch(index, node.right);
    if ((node.op == Op::min || node.op == Op::max) && !of_lines) {
      watches.push_back({index, node.left, node.right});
    }
  }
  return watches;
}

/// How far an exponent may move: by 1 while its power can matter, and by a ratio beyond.
Real exponent_slack(const Real& exponent) { return std::max<Real>(1, (abs(exponent) - 64) / 2); }

Real argument_slack(Behaviour behaviour, const Real& argument, const Real& guard) {
  switch (behaviour) {
    case Behaviour::wave:
      return 1;
    case Behaviour::tangent:
      return sqrt(guard) / 2;
    case Behaviour::exponential:
      return exponent_slack(argument);
    case Behaviour::sigmoid:
      return std::max<Real>(1, abs(argument) / 2);
    case Behaviour::arc:
      return abs(guard) / (2 + 2 * abs(argument));
    case Behaviour::gamma:
      return std::min<Real>(1, abs(guard) / 2);
    default:
      return abs(guard) / 2;
  }
}

}  // namespace

class Lookout::Search {
 public:
  Search(const Formula& formula, Evaluator& evaluator, std::vector<Watch> watches, Real width)
      : formula_(formula),
        evaluator_(evaluator),
        watches_(std::move(watches)),
        encloser_(formula, last_node(watches_)),
        stride_(std::move(width)) {}

  std::optional<Real> find_surprise(const Real& lo, const Real& hi, bool watch_angles) {
    if (looks_ > kMaxLooks || is_monotonic_throughout(lo, hi)) return std::nullopt;
    std::vector<Corridor> corridors = corridors_of(lo, hi);
    std::erase_if(corridors, [&](const Corridor& corridor) {
      const Node& user = formula_.nodes[corridor.watch.user];
      const bool angle = user.op == Op::call && (user.function->behaviour == Behaviour::wave ||
                                                 user.function->behaviour == Behaviour::tangent);
      return (angle && !watch_angles) || !is_finite(corridor.lo) || !is_finite(corridor.hi);
    });
    last_look_ = looks_ + kMaxLooksInCell;
    return search(corridors, lo, hi, at_singularity_ ? kHalvingsAtSingularity : Precision::bits());
  }

 private:
  static int last_node(const std::vector<Watch>& watches) {
    int last = 0;
    for (const Watch& watch : watches) last = std::max({last, watch.node, watch.minus});
    return last;
  }

  [[nodiscard]] Ball coefficient(const Watch& watch, int k) const {
    const Ball term = encloser_.series(watch.node)[k];
    return watch.minus < 0 ? term : term - encloser_.series(watch.minus)[k];
  }

  [[nodiscard]] bool is_monotonic(const Watch& watch) const {
    const Ball slope = coefficient(watch, 1);
    return slope <= 0 || 0 <= slope;
  }

  /// Tries to settle many cells at once, with a stride that grows while that succeeds.
  bool is_monotonic_throughout(const Real& lo, const Real& hi) {
    if (lo >= monotonic_from_ && hi <= monotonic_to_) return true;
    const auto holds_up_to = [&](const Real& end) {
      encloser_.enclose(lo, end, 2);
      if (!std::ranges::all_of(watches_, [this](const Watch& w) { return is_monotonic(w); })) {
        return false;
      }
      monotonic_from_ = lo;
      monotonic_to_ = end;
      stride_ = 4 * (end - lo);
      return true;
    };
    if (lo + stride_ > hi && holds_up_to(lo + stride_)) return true;
    stride_ /= 4;
    return holds_up_to(hi);
  }

  /// How far a watched quantity may be from its value at the point last evaluated.
  [[nodiscard]] Real slack(const Watch& watch) const {
    const Node& user = formula_.nodes[watch.user];
    const Real& value = evaluator_.value(watch.node);
    const std::optional<Real> guard = evaluator_.guard(watch.user);
    if (user.op == Op::call)
      return argument_slack(user.function->behaviour, value, guard.value_or(0));
    if (user.op != Op::power) return abs(guard.value_or(0)) / 2;
    if (watch.node == user.right) {
      const Real rate = std::max(1.0, std::abs(log2_abs(evaluator_.value(user.left))));
      return exponent_slack(value * rate) / rate;
    }
    if (!guard) return std::max<Real>(1, abs(value));
    return abs(*guard) / std::max<Real>(2, abs(evaluator_.value(user.right)));
  }

  std::vector<Corridor> corridors_of(const Real& lo, const Real& hi) {
    std::vector<Corridor> corridors;
    at_singularity_ = false;
    for (const Real& x : {lo, ldexp(lo + hi, -1), hi}) {
      evaluator_.evaluate(x);
      for (std::size_t i = 0; i < watches_.size(); ++i) {
        const Watch& watch = watches_[i];
        Real value = evaluator_.value(watch.node);
        double log2_error = evaluator_.log2_error(watch.node);
        if (watch.minus >= 0) {
          value -= evaluator_.value(watch.minus);
          log2_error = std::max(log2_error, evaluator_.log2_error(watch.minus));
        }
        const Real noise = log2_error < HUGE_VAL ? power_of_two(log2_error + kLostBits) : NAN;
        const Real room = slack(watch);
        at_singularity_ |= room <= noise;
        const auto edge = [](const Real& y) { return is_finite(y) ? point_ball(y) : Ball(NAN); };
        const Ball below = edge(value - room - noise), above = edge(value + room + noise);
        if (i == corridors.size()) corridors.push_back({watch, below, above});
        corridors[i].lo = Ball::of(arb_min, corridors[i].lo, below);
        corridors[i].hi = Ball::of(arb_max, corridors[i].hi, above);
      }
    }
    return corridors;
  }

  /// Branch and bound. The quantities are known to be within their corridors at `lo` and `hi`.
  std::optional<Real> search(std::vector<Corridor> open, const Real& lo, const Real& hi,
                             int halvings) {
    const Real middle = ldexp(lo + hi, -1);
    if (halvings == 0 || ++looks_ > last_look_ || middle == lo || middle == hi) return std::nullopt;
    const auto drop_settled = [&] {
      std::erase_if(open, [&](const Corridor& corridor) {
        const Ball values = coefficient(corridor.watch, 0);
        return is_monotonic(corridor.watch) || (corridor.lo <= values && values <= corridor.hi);
      });
    };
    encloser_.enclose(lo, hi, 2);
    drop_settled();
    if (open.empty()) return std::nullopt;
    // So many looks suggest cancellation, and most of that happens around 0.
    if (last_look_ - looks_ < kMaxLooksInCell - 2 * kHalvingsAtSingularity || cancels_) {
      cancels_ = true;
      encloser_.enclose(lo, hi, 2, encloser_.zeros_at(0));
      drop_settled();
      if (open.empty()) return std::nullopt;
    }

    encloser_.enclose(middle, middle, 2);
    for (const Corridor& corridor : open) {
      const Ball value = coefficient(corridor.watch, 0);
      if (value < corridor.lo || corridor.hi < value) return middle;
    }
    if (auto surprise = search(open, lo, middle, halvings - 1)) return surprise;
    return search(std::move(open), middle, hi, halvings - 1);
  }

  const Formula& formula_;
  Evaluator& evaluator_;
  std::vector<Watch> watches_;
  Encloser encloser_;
  Real stride_, monotonic_from_, monotonic_to_;
  int looks_ = 0, last_look_ = 0;
  bool at_singularity_ = false, cancels_ = false;
};

Lookout::Lookout(const Formula& formula, Evaluator& evaluator, const Real& domain_width) {
  std::vector<Watch> watches = watches_of(formula);
  if (watches.empty()) return;
  search_ = std::make_unique<Search>(formula, evaluator, std::move(watches), domain_width);
}

Lookout::~Lookout() = default;

std::optional<Real> Lookout::find_surprise(const Real& lo, const Real& hi, bool watch_angles) {
  return search_ ? search_->find_surprise(lo, hi, watch_angles) : std::nullopt;
}

}  // namespace polytrig::remez
