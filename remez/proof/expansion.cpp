#include "remez/proof/expansion.hpp"

#include <utility>
#include <vector>

namespace polytrig::remez {
namespace {

constexpr int kMaxMultipliedPower = 1024;

/// On (0, 1], t^(1/16) * log(t) lies between -16 / e and 0.
constexpr int kLogarithmRoot = 16;
constexpr double kLeastDampedLogarithm = -6;

template <class Value>
Value repeated_product(Value result, Value base, long count) {
  for (; count > 0; count /= 2) {
    if (count % 2 == 1) result = result * base;
    if (count > 1) base = base * base;
  }
  return result;
}

Constant constant_power(const Constant& base, const mpq_class& exponent) {
  if (exponent.get_den() == 1 && abs(exponent) <= kMaxMultipliedPower) {
    return repeated_product(Constant(1), exponent < 0 ? base.inverse() : base,
                            std::abs(exponent.get_num().get_si()));
  }
  if (!(0 < base.ball())) throw NoExpansion();
  return base.power(exponent);
}

/// The h for which y is its leading term times 1 + h, and the values that 1 + h takes on its way
/// from 1. Throws NoExpansion unless the leading term gives y its sign.
std::pair<Expansion, Ball> relative_rest(const Expansion& y) {
  if (holds_zero(y.leading().ball())) throw NoExpansion();
  Expansion rest = y.without_leading() * y.term(y.leading().inverse(), -y.order());
  Ball factors = 1 + hull(0, rest.values());
  if (!(0 < factors)) throw NoExpansion();
  return {std::move(rest), std::move(factors)};
}

}  // namespace

Expansion::Expansion(Ball reach, const Constant& coefficient, const mpq_class& exponent)
    : reach_(std::move(reach)) {
  add(exponent, coefficient);
}

Ball Expansion::power_of_t(const mpq_class& exponent) const {
  return exponent == 0 ? Ball(1) : hull(0, Ball::of(arb_pow, reach_, rational_ball(exponent)));
}

void Expansion::add(const mpq_class& exponent, const Constant& coefficient) {
  if (!is_finite(coefficient.ball())) throw NoExpansion();
  const auto [place, is_new] = terms_.try_emplace(exponent, coefficient);
  if (!is_new) place->second = place->second + coefficient;
  if (place->second.is_zero()) terms_.erase(place);
}

void Expansion::shorten() {
  while (terms_.size() > kMaxTerms) {
    const auto last = terms_.extract(std::prev(terms_.end()));
    auto& [exponent, coefficient] = *terms_.rbegin();
    coefficient =
        Constant(coefficient.ball() + last.mapped().ball() * power_of_t(last.key() - exponent));
  }
}

Expansion Expansion::without_leading() const {
  Expansion rest = *this;
  rest.terms_.erase(order());
  return rest;
}

Ball Expansion::scaled_values() const {
  Ball sum;
  for (const auto& [exponent, coefficient] : terms_) {
    sum = sum + coefficient.ball() * power_of_t(exponent - order());
  }
  return sum;
}

Ball Expansion::values() const {
  if (order() < 0) throw NoExpansion();
  return scaled_values() * power_of_t(order());
}

Constant Expansion::limit() const {
  if (order() < 0) throw NoExpansion();
  return order() == 0 ? leading() : 0;
}

Expansion Expansion::substituted_in(std::span<const Constant> coefficients) const {
  Expansion sum = term(0);
  for (std::size_t k = coefficients.size(); k > 0; --k) {
    sum = sum * *this + term(coefficients[k - 1]);
  }
  return sum;
}

Expansion operator+(Expansion a, const Expansion& b) {
  for (const auto& [exponent, coefficient] : b.terms_) a.add(exponent, coefficient);
  a.shorten();
  return a;
}

Expansion operator*(const Expansion& a, const Expansion& b) {
  Expansion product = a.term(0);
  for (const auto& [m, c] : a.terms_) {
    for (const auto& [n, d] : b.terms_) product.add(m + n, c * d);
  }
  product.shorten();
  return product;
}

Expansion absolute(const Expansion& y) {
  const Ball values = y.scaled_values();
  if (!holds_zero(values)) return 0 < values ? y : y * y.term(-1);
  return y.term(Constant(hull(0, point_ball(largest_magnitude(values)))), y.order());
}

Expansion logarithm(const Expansion& y) {
  const auto [rest, factors] = relative_rest(y);
  if (!(0 < y.leading().ball())) throw NoExpansion();
  std::vector<Constant> series = {y.leading().log()};
  for (int k = 1; k <= Expansion::kMaxTerms; ++k) {
    series.emplace_back(mpq_class(k % 2 == 1 ? 1 : -1, k));
  }
  series.back() = series.back() * constant_power(Constant(factors), -Expansion::kMaxTerms);
  const Constant damped(hull(kLeastDampedLogarithm, 0));
  return rest.substituted_in(series) + y.term(damped * y.order(), mpq_class(-1, kLogarithmRoot));
}

Expansion rational_power(const Expansion& y, const mpq_class& exponent) {
  if (exponent.get_den() == 1 && exponent >= 0 && exponent <= kMaxMultipliedPower) {
    return repeated_product(y.term(1), y, exponent.get_num().get_si());
  }
  if (exponent > 0 && holds_zero(y.scaled_values())) {
    if (y.is_zero()) return y;
    const Ball top = Ball::of(arb_pow, point_ball(largest_magnitude(y.scaled_values())),
                              rational_ball(exponent));
    return y.term(Constant(hull(0 - top, top)), y.order() * exponent);
  }
  const auto [rest, factors] = relative_rest(y);
  std::vector<Constant> series = {1};
  for (int k = 1; k <= Expansion::kMaxTerms; ++k) {
    series.push_back(series.back() * mpq_class((exponent - (k - 1)) / k));
  }
  series.back() =
      series.back() * constant_power(Constant(factors), exponent - Expansion::kMaxTerms);
  return rest.substituted_in(series) *
         y.term(constant_power(y.leading(), exponent), y.order() * exponent);
}

}  // namespace polytrig::remez
