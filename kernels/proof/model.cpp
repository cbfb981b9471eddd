#include "kernels/proof/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace polytrig::kernels::proof {
namespace {

static_assert(std::numeric_limits<Size>::digits >= 64, "the prover needs an extended long double");

/// A few roundings of a Size, relative to it.
constexpr Size kSizeRounding = 0x1p-61L;

/// Products of a few numbers within 2^+-this neither overflow nor underflow a Size.
constexpr long kMaxExponent = 4000;

/// A term that is this much smaller than the first two is dropped.
constexpr Size kNegligibleTerm = 0x1p-90L;

/// value * 2^exponent. The library's ldexp for long doubles would take a tenth of a proof's time.
Size times_power(Size value, long exponent) {
  constexpr long kReach = kMaxExponent + 128;
  static const std::vector<Size> powers = [] {
    std::vector<Size> all = {std::ldexp(1.0L, -kReach)};
    while (std::ssize(all) <= 2 * kReach) all.push_back(2 * all.back());
    return all;
  }();
  return value * powers[exponent + kReach];
}

Size size_of(const mag_t magnitude) {
  if (mag_is_zero(magnitude) != 0) return 0;
  if (remez::mag_cmp_2exp_si(magnitude, kMaxExponent) > 0) return HUGE_VALL;
  if (remez::mag_cmp_2exp_si(magnitude, -kMaxExponent) < 0) return std::ldexp(1.0L, -kMaxExponent);
  return times_power(static_cast<Size>(MAG_MAN(magnitude)), MAG_EXP(magnitude) - MAG_BITS);
}

Size size_of(const Ball& ball) {
  mag_t magnitude;
  mag_init(magnitude);
  remez::arb_get_mag(magnitude, ball.get());
  const Size size = size_of(magnitude);
  remez::mag_clear(magnitude);
  return size;
}

/// A ball in Sizes. The radius also covers the rounding of one product or sum with the middle.
struct Disc {
  Size middle = 0, radius = 0;
};

Disc disc_of(const Ball& ball) {
  const arf_struct* middle = arb_midref(ball.get());
  if (arf_is_special(middle) != 0 || remez::arf_cmpabs_2exp_si(middle, -kMaxExponent) < 0 ||
      remez::arf_cmpabs_2exp_si(middle, kMaxExponent) > 0) {
    return {0, size_of(ball)};
  }
  mp_limb_t leading_bits = 0;
  ARF_GET_TOP_LIMB(leading_bits, middle);
  const Size size = times_power(static_cast<Size>(leading_bits), ARF_EXP(middle) - FLINT_BITS);
  return {remez::arf_sgn(middle) * size, size_of(arb_radref(ball.get())) + kSizeRounding * size};
}

/// How far a model can be from its constant term, by cause.
struct Spread {
  Size terms = 0, noise = 0;
  Size errors = 0;  ///< The noise, the drift and the slack.
};

Spread spread_of(const Model& model) {
  Spread spread;
  for (std::size_t k = 1; k < model.terms.size(); ++k) spread.terms += size_of(model.terms[k]);
  for (const Size weight : model.noise) spread.noise += std::abs(weight);
  spread.errors = spread.noise + size_of(model.drift) + model.slack;
  return spread;
}

Span around(Size middle, Size radius) {
  if (!(radius < HUGE_VALL)) return {-HUGE_VALL, HUGE_VALL};
  return {middle - radius * kOutward, middle + radius * kOutward};
}

void drop_high_terms(Model& model) {
  if (model.terms.size() <= 2) return;
  const Size negligible = kNegligibleTerm * (size_of(model.terms[0]) + size_of(model.terms[1]));
  while (model.terms.size() > 2) {
    const Size size = size_of(model.terms.back());
    if (model.terms.size() <= kModelDegree + 1 && size > negligible) break;
    model.slack += size;
    model.terms.pop_back();
  }
}

/// (1 + u)^exponent by the binomial series, for an exponent of -1 or 1/2. Nothing if u is too wide.
std::optional<Model> binomial(const Model& u, double exponent) {
  const Size size = span_of(u).most();
  if (!(size < 0.5)) return std::nullopt;
  std::vector<Ball> coefficients = {Ball(1)};
  Size remainder = size / (1 - size);
  for (int k = 0; k < kModelDegree + 4 && remainder > 0x1p-80L; ++k, remainder *= size) {
    coefficients.push_back(coefficients.back() * (exponent - k) / (k + 1));
  }
  Model sum = model_of(coefficients.back());
  for (auto k = coefficients.size() - 1; k-- > 0;) sum = sum * u + model_of(coefficients[k]);
  sum.slack = (sum.slack + remainder) * kOutward;
  return sum;
}

}  // namespace

Ball exact_ball(Size value) {
  int exponent = 0;
  const Size fraction = std::frexp(value, &exponent);
  const auto high = static_cast<double>(fraction);
  const auto low = static_cast<double>(fraction - high);
  Ball ball = Ball(high) + low + static_cast<double>(fraction - high - low);
  remez::arb_mul_2exp_si(ball.get(), ball.get(), exponent);
  return ball;
}

Model model_of(const Span& span) {
  if (!(span.most() < HUGE_VALL)) return unbounded();
  const Size middle = span.lo / 2 + span.hi / 2;
  return {.terms = {exact_ball(middle)},
          .slack = std::max(span.hi - middle, middle - span.lo) * kOutward};
}

Model operator-(Model a) {
  for (Ball& term : a.terms) remez::arb_neg(term.get(), term.get());
  remez::arb_neg(a.drift.get(), a.drift.get());
  for (Size& weight : a.noise) weight = -weight;
  return a;
}

Model operator+(Model a, const Model& b) {
  a.terms.resize(std::max(a.terms.size(), b.terms.size()));
  a.noise.resize(std::max(a.noise.size(), b.noise.size()));
  for (std::size_t k = 0; k < b.terms.size(); ++k) a.terms[k] = a.terms[k] + b.terms[k];
  for (std::size_t i = 0; i < b.noise.size(); ++i) {
    a.noise[i] += b.noise[i];
    a.slack += kSizeRounding * std::abs(a.noise[i]);
  }
  a.drift = a.drift + b.drift;
  a.slack = (a.slack + b.slack) * kOutward;
  return a;
}

Model operator*(const Model& a, const Model& b) {
  Model product{.terms = std::vector<Ball>(a.terms.size() + b.terms.size() - 1),
                .drift = a.terms[0] * b.drift + b.terms[0] * a.drift,
                .noise = std::vector<Size>(std::max(a.noise.size(), b.noise.size()))};
  for (std::size_t i = 0; i < a.terms.size(); ++i) {
    for (std::size_t j = 0; j < b.terms.size(); ++j) {
      remez::arb_addmul(product.terms[i + j].get(), a.terms[i].get(), b.terms[j].get(),
                        remez::Precision::bits());
    }
  }
  // Each factor's errors are scaled by the other's constant term. What that leaves out is slack.
  const auto scale_errors = [&](const Model& model, const Spread& own, const Model& other,
                                const Spread& others) {
    const Disc factor = disc_of(other.terms[0]);
    for (std::size_t i = 0; i < model.noise.size(); ++i) {
      product.noise[i] += factor.middle * model.noise[i];
    }
    product.slack += (std::abs(factor.middle) + factor.radius) * model.slack +
                     factor.radius * own.noise + others.terms * own.errors;
  };
  const Spread of_a = spread_of(a), of_b = spread_of(b);
  scale_errors(a, of_a, b, of_b);
  scale_errors(b, of_b, a, of_a);
  drop_high_terms(product);
  product.slack = (product.slack + of_a.errors * of_b.errors) * kOutward;
  return product;
}

Model reciprocal(const Model& a) {
  const Span span = span_of(a);
  if (span.least() == 0) return unbounded();
  const Model guess = model_of(exact_ball(2 / (span.lo + span.hi)));
  if (const auto series = binomial(a * guess - model_of(Ball(1)), -1)) return *series * guess;
  Model values = model_of(Span{1 / span.hi, 1 / span.lo});
  values.slack += kSizeRounding / span.least();
  return values;
}

Model square_root(const Model& a) {
  const Span span = span_of(a);
  if (span.lo <= 0 || span.hi == HUGE_VALL) return unbounded();
  const Ball guess = exact_ball(std::sqrt((span.lo + span.hi) / 2));
  const auto series = binomial(a * model_of(Ball(1) / (guess * guess)) - model_of(Ball(1)), 0.5);
  if (series) return *series * model_of(guess);
  return model_of(Span{std::sqrt(span.lo) / kOutward, std::sqrt(span.hi) * kOutward});
}

Span span_of(const Ball& ball) {
  const Disc disc = disc_of(ball);
  return around(disc.middle, disc.radius);
}

Span span_of(const Model& model) {
  const Disc disc = disc_of(model.terms[0]);
  const Spread spread = spread_of(model);
  return around(disc.middle, disc.radius + spread.terms + spread.errors);
}

}  // namespace polytrig::kernels::proof
