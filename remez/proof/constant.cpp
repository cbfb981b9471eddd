#include "remez/proof/constant.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <utility>

namespace polytrig::remez {
namespace {

/// Longer exact forms are forgotten, which keeps the cost of an operation bounded.
constexpr std::size_t kMaxNameBytes = 100, kMaxRatioLimbs = 128;
constexpr long kMaxExactExponent = 2000;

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
    form_ = Form{1, {{name, 1}}};
  }
}

Constant::Constant(Ball ball, std::optional<Form> form)
    : ball_(std::move(ball)), form_(std::move(form)) {
  if (!form_) return;
  if (form_->ratio == 0) form_->powers.clear();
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
  for (const auto& [factor, power] : form_->powers) name += fmt::format("*[{}]^{}", factor, power);
  return name + ")";
}

Constant Constant::inverse() const {
  if (!form_ || holds_zero(ball_)) return Constant(1 / ball_);
  Form form{1 / form_->ratio, form_->powers};
  for (auto& [factor, power] : form.powers) power = -power;
  return {1 / ball_, std::move(form)};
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
  constexpr int kMaxPower = 1 << 16;
  if (!a.form_ || !b.form_) return Constant(a.ball_ * b.ball_);
  Constant::Form form{a.form_->ratio * b.form_->ratio, a.form_->powers};
  for (const auto& [factor, power] : b.form_->powers) {
    const int sum = form.powers[factor] += power;
    if (std::abs(sum) > kMaxPower) return Constant(a.ball_ * b.ball_);
    if (sum == 0) form.powers.erase(factor);
  }
  return {a.ball_ * b.ball_, std::move(form)};
}

}  // namespace polytrig::remez
