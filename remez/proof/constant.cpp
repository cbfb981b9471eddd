#include "remez/proof/constant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace polytrig::remez {
namespace {

/// Longer exact forms are forgotten, which keeps the cost of an operation bounded.
constexpr std::size_t kMaxNameBytes = 128, kMaxRatioLimbs = 128;
constexpr long kMaxExactExponent = 2000;

/// A whole number's larger factors stay in one piece.
constexpr int kLargestTrialDivisor = 100;

std::map<mpz_class, int> factorised(mpz_class whole) {
  std::map<mpz_class, int> factors;
  for (int divisor = 2; divisor <= kLargestTrialDivisor; ++divisor) {
    for (; whole % divisor == 0; whole /= divisor) ++factors[divisor];
  }
  if (whole > 1) ++factors[whole];
  return factors;
}

/// Moves the whole part of the exponent out of base^exponent, and returns that part of the power.
mpq_class take_whole_power(const mpz_class& base, mpq_class& exponent) {
  mpz_class whole, power;
  mpz_fdiv_q(whole.get_mpz_t(), exponent.get_num_mpz_t(), exponent.get_den_mpz_t());
  exponent -= whole;
  mpz_pow_ui(power.get_mpz_t(), base.get_mpz_t(), std::abs(whole.get_si()));
  return whole < 0 ? mpq_class(1, power) : mpq_class(power);
}

}  // namespace

Ball rational_ball(const mpq_class& ratio) {
  Real lo, hi;
  mpfr_set_q(lo.get(), ratio.get_mpq_t(), MPFR_RNDD);
  mpfr_set_q(hi.get(), ratio.get_mpq_t(), MPFR_RNDU);
  return {lo, hi};
}

Constant::Constant(Ball ball, const std::string& name) : ball_(std::move(ball)) {
  if (arb_is_zero(ball_.get()) != 0) {
    form_ = Form{0};
  } else if (arb_is_exact(ball_.get()) != 0 && std::abs(log2_bound(ball_)) < kMaxExactExponent) {
    Real value;
    if (arf_get_mpfr(value.get(), arb_midref(ball_.get()), MPFR_RNDN) != 0) return;
    mpfr_get_q(form_.emplace(Form{0}).ratio.get_mpq_t(), value.get());
  } else if (!name.empty() && name.size() <= kMaxNameBytes && is_finite(ball_)) {
    form_ = Form{1, {{{name, 0}, 1}}};
  }
}

Constant::Constant(Ball ball, std::optional<Form> form)
    : ball_(std::move(ball)), form_(std::move(form)) {
  if (!form_) return;
  if (form_->ratio == 0) form_->powers.clear();
  for (auto& [factor, power] : form_->powers) {
    if (abs(power.get_num()) > kMaxExactExponent || power.get_den() > kMaxExactExponent) {
      form_.reset();
      return;
    }
    if (factor.first.empty()) form_->ratio *= take_whole_power(factor.second.get_num(), power);
  }
  std::erase_if(form_->powers, [](const auto& each) { return each.second == 0; });
  if (form_->powers.empty() && form_->ratio.get_den() == 1) ball_ = rational_ball(form_->ratio);
  const auto limbs = [](const mpz_class& whole) { return mpz_size(whole.get_mpz_t()); };
  if (limbs(form_->ratio.get_num()) + limbs(form_->ratio.get_den()) > kMaxRatioLimbs) form_.reset();
}

Constant Constant::of_literal(const std::string& literal) {
  if (literal.starts_with("0x")) return Constant(literal_ball(literal));
  const std::size_t mark = literal.find('e');
  long exponent = mark == std::string::npos ? 0 : std::strtol(&literal[mark + 1], nullptr, 10);
  if (exponent > kMaxExactExponent || exponent < -kMaxExactExponent) {
    return Constant(literal_ball(literal));
  }
  std::string digits = literal.substr(0, mark);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point);
  }
  const mpq_class whole(digits, 10), scale("1" + std::string(std::abs(exponent), '0'), 10);
  return exponent < 0 ? mpq_class(whole / scale) : mpq_class(whole * scale);
}

std::optional<mpq_class> Constant::ratio() const {
  return form_ && form_->powers.empty() ? std::optional(form_->ratio) : std::nullopt;
}

std::string Constant::name_of(std::string_view function) const {
  if (!form_) return "";
  std::string name = fmt::format("{}({}", function, form_->ratio.get_str());
  for (const auto& [factor, power] : form_->powers) {
    name += fmt::format("*[{},{}]^{}", factor.first, factor.second.get_str(), power.get_str());
  }
  return name + ")";
}

Constant Constant::inverse() const {
  if (!form_ || holds_zero(ball_)) return Constant(1 / ball_);
  Form form{1 / form_->ratio, form_->powers};
  for (auto& [factor, power] : form.powers) power = -power;
  return {1 / ball_, std::move(form)};
}

std::optional<Constant::Powers> Constant::positive_factors() const {
  const auto is_positive = [](const auto& each) {
    const std::string& name = each.first.first;
    return name.empty() || name == "pi" || name == "e";
  };
  if (!form_ || form_->ratio <= 0 || !std::ranges::all_of(form_->powers, is_positive)) return {};
  Powers powers = form_->powers;
  for (const auto& [base, count] : factorised(form_->ratio.get_num())) powers[{"", base}] += count;
  for (const auto& [base, count] : factorised(form_->ratio.get_den())) powers[{"", base}] -= count;
  return powers;
}

Constant Constant::power(const mpq_class& exponent) const {
  Constant named(Ball::of(arb_pow, ball_, rational_ball(exponent)),
                 name_of("power " + exponent.get_str()));
  std::optional<Powers> powers = positive_factors();
  if (!powers || named.ratio()) return named;
  for (auto& [factor, each] : *powers) each *= exponent;
  const Constant product(named.ball_, Form{1, std::move(*powers)});
  return product.is_exact() ? product : named;
}

Constant Constant::exp() const {
  Constant named(Ball::of(arb_exp, ball_), name_of("exp"));
  if (!form_ || form_->powers.size() > 1) return named;
  if (form_->powers.empty()) {
    const Constant power_of_e(named.ball_, Form{1, {{{"e", 0}, form_->ratio}}});
    return power_of_e.is_exact() ? power_of_e : named;
  }
  const auto& [factor, exponent] = *form_->powers.begin();
  const bool is_log = factor.first == "log" && exponent == 1;
  return is_log ? Constant(factor.second).power(form_->ratio) : named;
}

Constant Constant::log() const {
  const auto log_of = [](const mpq_class& number) {
    return Constant(Ball::of(arb_log, rational_ball(number)), Form{1, {{{"log", number}, 1}}});
  };
  if (const std::optional<Powers> powers = positive_factors(); powers && powers->size() == 1) {
    const auto& [factor, exponent] = *powers->begin();
    if (factor.first == "e") return exponent;
    if (factor.first.empty()) return log_of(factor.second) * exponent;
  }
  const std::optional<mpq_class> number = ratio();
  if (!number || *number == 1) return Constant(Ball::of(arb_log, ball_), name_of("log"));
  return *number > 1 ? log_of(*number) : log_of(1 / *number) * -1;
}

Constant operator+(const Constant& a, const Constant& b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  if (!a.form_ || !b.form_) return Constant(a.ball_ + b.ball_);
  if (a.form_->powers != b.form_->powers) {
    return Constant(a.ball_ + b.ball_, a.name_of("") + "+" + b.name_of(""));
  }
  return {a.ball_ + b.ball_, Constant::Form{a.form_->ratio + b.form_->ratio, a.form_->powers}};
}

Constant operator*(const Constant& a, const Constant& b) {
  if (!a.form_ || !b.form_) return Constant(a.ball_ * b.ball_);
  Constant::Form form{a.form_->ratio * b.form_->ratio, a.form_->powers};
  for (const auto& [factor, power] : b.form_->powers) form.powers[factor] += power;
  return {a.ball_ * b.ball_, std::move(form)};
}

}  // namespace polytrig::remez
