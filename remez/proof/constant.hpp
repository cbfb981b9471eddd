// Numbers that can cancel exactly.
#pragma once

#include <gmpxx.h>

#include <map>
#include <optional>
#include <string>

#include "remez/expression/enclosure/ball.hpp"

namespace polytrig::remez {

Ball rational_ball(const mpq_class& ratio);

/// A ball that may also know its exact form: a rational multiple of a product of named numbers,
/// such as pi or log(2). Balls alone cannot show that 1/6 - 1/6 is 0, and whether a singularity is
/// removable depends on that.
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
  friend Constant operator+(const Constant& a, const Constant& b);
  friend Constant operator*(const Constant& a, const Constant& b);

 private:
  struct Form {
    mpq_class ratio;
    std::map<std::string, int> powers{};
  };

  Constant(Ball ball, std::optional<Form> form);

  Ball ball_;
  std::optional<Form> form_;
};

}  // namespace polytrig::remez
