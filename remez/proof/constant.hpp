// Numbers that can cancel exactly.
#pragma once

#include <gmpxx.h>

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "remez/expression/enclosure/ball.hpp"

namespace polytrig::remez {

Ball rational_ball(const mpq_class& ratio);

/// A ball that may also know its exact form: a rational multiple of a product of rational powers of
/// numbers such as 2, pi or log(2). Balls alone cannot show that 1/6 - 1/6 is 0, and whether a
/// singularity is removable depends on that. Equal numbers may still have different forms.
class Constant {
 public:
  Constant(const mpq_class& ratio) : ball_(rational_ball(ratio)), form_(Form{ratio}) {}
  Constant(int whole = 0) : Constant(mpq_class(whole)) {}

  /// `name` is empty, or a formula for the number. An exact ball needs none.
  explicit Constant(Ball ball, const std::string& name = "");

  static Constant pi() { return Constant(Ball::of(arb_const_pi), "pi"); }
  /// A decimal number, or a hexadecimal one after 0x.
  static Constant of_literal(const std::string& literal);

  [[nodiscard]] const Ball& ball() const { return ball_; }
  [[nodiscard]] bool is_exact() const { return form_.has_value(); }
  [[nodiscard]] bool is_zero() const { return form_ && form_->ratio == 0; }

  /// The value, if it is known to be rational.
  [[nodiscard]] std::optional<mpq_class> ratio() const;

  /// The name of `function` of this number; empty if the number has no exact form.
  [[nodiscard]] std::string name_of(std::string_view function) const;

  [[nodiscard]] Constant inverse() const;
  [[nodiscard]] Constant exp() const;
  /// These two are for a positive number.
  [[nodiscard]] Constant log() const;
  [[nodiscard]] Constant power(const mpq_class& exponent) const;

  friend Constant operator+(const Constant& a, const Constant& b);
  friend Constant operator*(const Constant& a, const Constant& b);

 private:
  /// {"", n} is the whole number n, {"log", r} is log(r), and {name, 0} is any other number.
  using Factor = std::pair<std::string, mpq_class>;
  using Powers = std::map<Factor, mpq_class>;

  struct Form {
    mpq_class ratio;
    Powers powers{};
  };

  Constant(Ball ball, std::optional<Form> form);

  /// The number as a product of powers of whole numbers, pi and e, if it is known to be one.
  [[nodiscard]] std::optional<Powers> positive_factors() const;

  Ball ball_;
  std::optional<Form> form_;
};

}  // namespace polytrig::remez
